package main

import (
	"math/rand/v2"
	"strings"
	"time"
)

// A guide is everything that the site says. The families are real; the genera,
// species, places and counts are invented.
type guide struct {
	Families []*family
	Species  []*species
	Places   []*place
	Months   []*month
}

type family struct {
	Name, Latin, Korean string
	Noun, Genus         string
	Hunts, KoreanHunts  string
	Length              float64 // Of a typical female, in millimetres.
	figure              figure
	Species             []*species
}

// A tint is the colour that tells the species of one family apart.
type tint struct {
	Word, Epithet, KoreanWord string
	colour                    string
}

type species struct {
	tint
	Family      *family
	Length      float64
	Status      string
	Mark        string
	First, Last *month // When adults are about.
	Records     []record
	Similar     *species
}

type record struct {
	Species *species
	Place   *place
	Count   int
}

type habitat struct {
	Name, Advice string
	sky, land    [3]uint8
	relief       float64
}

type place struct {
	Name    string
	Habitat *habitat
	Height  int // Metres above the sea.
	Records []record
	Next    *place
}

type month struct {
	Name, Note     string
	Arrivals       []*species
	Previous, Next *month
}

var families = []family{
	{"Orb-weavers", "Araneidae", "왕거미", "orb-weaver", "Rotella", "They spin a wheel of sticky silk, and many eat it and build it afresh each day.", "바퀴 모양의 끈끈한 그물을 치고 먹이를 기다립니다.", 13, figure{24, 27, 62, 1}, nil},
	{"Jumping spiders", "Salticidae", "깡충거미", "jumper", "Saltella", "They stalk by sight, with two large front eyes, and fix a safety line before each leap.", "큰 눈으로 먹이를 찾아 살금살금 다가간 뒤 뛰어서 덮칩니다.", 6, figure{15, 21, 44, 1}, nil},
	{"Wolf spiders", "Lycosidae", "늑대거미", "wolf spider", "Lupulina", "They hunt on foot, and mothers carry their young on their backs.", "그물 없이 땅 위를 달리며 사냥하고, 어미는 새끼를 등에 업고 다닙니다.", 15, figure{17, 26, 70, 1}, nil},
	{"Crab spiders", "Thomisidae", "게거미", "crab spider", "Florisedes", "They wait in flowers with their long front legs held open.", "꽃 속에 숨어 긴 앞다리를 벌린 채 곤충을 기다립니다.", 8, figure{25, 21, 68, 0.6}, nil},
	{"Sheet weavers", "Linyphiidae", "접시거미", "sheet weaver", "Lodicula", "They hang beneath a hammock of silk, and travel far on the wind.", "접시 모양 그물 아래에 거꾸로 매달려 지냅니다.", 3, figure{14, 17, 54, 1}, nil},
	{"Funnel weavers", "Agelenidae", "가게거미", "funnel weaver", "Infundella", "They sit at the mouth of a silk tube, and dash out across the sheet before it.", "깔때기 모양 집에 숨어 있다가 재빨리 달려 나옵니다.", 11, figure{15, 28, 76, 1}, nil},
	{"Long-jawed spiders", "Tetragnathidae", "갈거미", "long-jaw", "Virgulina", "They sling open webs near water, and rest stretched along a stem.", "물가에 그물을 치고, 쉴 때는 풀줄기에 몸을 길게 붙입니다.", 10, figure{9, 34, 84, 0.75}, nil},
	{"Cellar spiders", "Pholcidae", "유령거미", "cellar spider", "Tremulina", "They live in loose tangles, and shake themselves to a blur when disturbed.", "어두운 구석에 살며, 놀라면 그물을 빠르게 흔듭니다.", 8, figure{9, 19, 88, 1}, nil},
}

var tints = []tint{
	{"Amber", "succinea", "호박빛", "#d9922e"}, {"Ashen", "cinerea", "잿빛", "#8d9096"}, {"Copper", "cuprea", "구릿빛", "#b5653a"},
	{"Crimson", "coccinea", "진홍", "#b83445"}, {"Dusky", "fusca", "어스름", "#66566e"}, {"Golden", "aurea", "금빛", "#d4b02c"},
	{"Ivory", "eburnea", "상앗빛", "#cbbd98"}, {"Jade", "prasina", "비취", "#3f9b7a"}, {"Mossy", "muscosa", "이끼", "#71873a"},
	{"Rosy", "rosea", "장밋빛", "#d27c8c"}, {"Slate", "caesia", "청회색", "#55758f"}, {"Violet", "violacea", "보랏빛", "#825bb0"},
}

var habitats = []*habitat{
	{"woodland", "Look under loose bark, and along the sunny edges of the rides.", [3]uint8{226, 238, 214}, [3]uint8{36, 78, 56}, 16},
	{"wetland", "Keep to the boards, and come early, while dew still shows every web.", [3]uint8{220, 236, 242}, [3]uint8{44, 92, 108}, 6},
	{"meadow", "Walk slowly with the sun behind you, and check the flower heads.", [3]uint8{252, 240, 204}, [3]uint8{116, 128, 48}, 11},
	{"upland", "Lift stones gently, and put each one back as it lay.", [3]uint8{246, 224, 218}, [3]uint8{84, 66, 104}, 28},
}

var placeNames = []string{
	"Bobbin Wood", "Heddle Fen", "Distaff Meadow", "Spindle Crag", "Tangle Copse", "Skein Water",
	"Thimble Lea", "Warp Edge", "Shuttle Holt", "Selvedge Marsh", "Bobtail Pasture", "Loomstone Fell",
}

var monthNotes = []string{
	"Most spiders are sheltering in leaf litter, but small sheet webs still show in the frost.",
	"A mild afternoon brings the first hunters out onto south-facing walls.",
	"Wolf spiders bask on dead leaves, and scatter at every footstep.",
	"Egg sacs hatch, and the young hang together in golden clusters.",
	"Jumping spiders are courting on the fence posts.",
	"Crab spiders have moved into the flowers. Look for a bee that is keeping too still.",
	"Funnels spread through the long grass, each with its owner in the doorway.",
	"Take a torch to the water after dark, when the long-jaws are building.",
	"The orb-weavers are full grown, and every gate has a web across it.",
	"On still, bright days the fields are silver with the lines of ballooning spiders.",
	"The last females guard their eggs until the first hard frost.",
	"Only the cellar spiders carry on as usual, indoors.",
}

func newGuide() *guide {
	random := rand.New(rand.NewPCG(8, 8))
	g := &guide{}
	for i, note := range monthNotes {
		m := &month{Name: time.Month(i + 1).String(), Note: note}
		if i > 0 {
			m.Previous, g.Months[i-1].Next = g.Months[i-1], m
		}
		g.Months = append(g.Months, m)
	}
	for i, name := range placeNames {
		h := habitats[i%len(habitats)]
		g.Places = append(g.Places, &place{Name: name, Habitat: h, Height: int(h.relief)*15 + random.IntN(80)})
	}
	for i, p := range g.Places {
		p.Next = g.Places[(i+1)%len(g.Places)]
	}
	for _, f := range families {
		g.Families = append(g.Families, &f)
		for _, t := range tints {
			f.Species = append(f.Species, g.invent(random, &f, t))
		}
		for i, s := range f.Species {
			s.Similar = f.Species[(i+2)%len(tints)]
		}
		g.Species = append(g.Species, f.Species...)
	}
	return g
}

func (g *guide) invent(random *rand.Rand, f *family, t tint) *species {
	first, sites := 1+random.IntN(7), 1+random.IntN(4)
	s := &species{
		tint: t, Family: f, Length: f.Length * float64(70+random.IntN(60)) / 100,
		Status: []string{"Rare", "Scarce", "Frequent", "Common"}[sites-1],
		Mark:   []string{"spots", "bands", "chevrons"}[random.IntN(3)],
		First:  g.Months[first], Last: g.Months[first+2+random.IntN(3)],
	}
	s.First.Arrivals = append(s.First.Arrivals, s)
	for _, i := range random.Perm(len(g.Places))[:sites] {
		r := record{s, g.Places[i], 1 + random.IntN(15*sites)}
		s.Records, r.Place.Records = append(s.Records, r), append(r.Place.Records, r)
	}
	return s
}

func slug(name string) string { return strings.ReplaceAll(strings.ToLower(name), " ", "-") }

func (f *family) Path() string       { return "families/" + slug(f.Name) + "/" }
func (f *family) KoreanPath() string { return "ko/도감/" + f.Korean + "과.html" }
func (f *family) Image() string      { return "images/" + slug(f.Name) + ".svg" }
func (s *species) Name() string      { return s.Word + " " + s.Family.Noun }
func (s *species) Latin() string     { return s.Family.Genus + " " + s.Epithet }
func (s *species) Korean() string    { return s.KoreanWord + s.Family.Korean }
func (s *species) Path() string      { return s.Family.Path() + slug(s.Name()) + ".html" }
func (h *habitat) Image() string     { return "images/" + h.Name + ".png" }
func (p *place) Path() string        { return "places/" + slug(p.Name) + ".html" }
func (m *month) Path() string        { return "year/" + slug(m.Name) + ".html" }
