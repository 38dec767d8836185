package main

import (
	"bytes"
	"fmt"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
)

// A figure is a family's proportions, in a drawing 200 units square.
type figure struct {
	width, length float64 // The abdomen's radii.
	reach         float64 // A leg's length.
	spread        float64 // Below 1, the front legs are swept forward and the hind ones are short.
}

// Drawing shows the spider from above, as an SVG image that can also stand inline.
func (s *species) Drawing() template.HTML {
	f := s.Family.figure
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200" role="img" aria-label="%s">`, s.Name())
	fmt.Fprintf(&b, `<circle r="98" fill="%[1]s" opacity=".14"/><g fill="%[1]s" stroke="%[1]s" stroke-linecap="round" stroke-linejoin="round">`, s.colour)
	fmt.Fprintf(&b, `<path fill="none" stroke-width="%.1f" d="`, 6.5-f.reach/20)
	for leg, degrees := range []float64{38, 72, 104, 136} {
		reach := f.reach
		if leg < 2 {
			degrees *= f.spread
		} else {
			reach *= f.spread
		}
		bend := []float64{-34, -26, 26, 30}[leg]
		for _, side := range []float64{-1, 1} {
			kneeX, kneeY := polar(reach*0.6, degrees*side)
			footX, footY := polar(reach*0.48, (degrees+bend)*side)
			fmt.Fprintf(&b, "M%.0f -10l%.0f %.0fl%.0f %.0f", 6*side, kneeX, kneeY, footX, footY)
		}
	}
	fmt.Fprintf(&b, `"/><ellipse cy="-12" rx="12" ry="15"/><ellipse cy="%.0f" rx="%.0f" ry="%.0f"/></g>`, f.length, f.width, f.length)
	b.WriteString(`<path fill="none" stroke="#fff" stroke-opacity=".8" stroke-width="3.5" stroke-linecap="round" d="M-4 -20h0M4 -20h0`)
	for _, along := range []float64{0.55, 0.95, 1.35} {
		half, y := f.width*0.45, f.length*along
		switch s.Mark {
		case "spots":
			fmt.Fprintf(&b, "M%.0f %.0fh0M%.0f %.0fh0", -half, y, half, y)
		case "bands":
			fmt.Fprintf(&b, "M%.0f %.0fH%.0f", -half, y, half)
		default:
			fmt.Fprintf(&b, "M%.0f %.0fL0 %.0fL%.0f %.0f", -half, y, y-4, half, y)
		}
	}
	b.WriteString(`"/></svg>`)
	return template.HTML(b.String())
}

// polar measures its angle clockwise from straight up.
func polar(radius, degrees float64) (x, y float64) {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return radius * sin, -radius * cos
}

// web draws an orb web.
func web() string {
	const spokes = 12
	var path strings.Builder
	for spoke := range spokes {
		x, y := polar(100, float64(spoke)*360/spokes)
		fmt.Fprintf(&path, "M0 0L%.1f %.1f", x, y)
	}
	path.WriteString("M0 0")
	for step := range 8 * spokes {
		x, y := polar(8+float64(step)*0.88, float64(step)*360/spokes)
		fmt.Fprintf(&path, "L%.1f %.1f", x, y)
	}
	return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200">` +
		`<path fill="none" stroke="#8a9a80" stroke-width=".5" d="` + path.String() + `"/></svg>`
}

// landscape paints ridges that fade into the sky, as a PNG image.
func (h *habitat) landscape() ([]byte, error) {
	const width, height, ridges, shades = 960, 280, 5, 8
	var palette color.Palette
	for i := range ridges*shades + 1 {
		mix := func(c int) uint8 { return uint8(int(h.sky[c]) + (int(h.land[c])-int(h.sky[c]))*i/(ridges*shades)) }
		palette = append(palette, color.RGBA{mix(0), mix(1), mix(2), 255})
	}
	picture := image.NewPaletted(image.Rect(0, 0, width, height), palette)
	for x := range width {
		for ridge := range ridges {
			along := float64(x)/(70+16*float64(ridge)) + 2.3*float64(ridge) + h.relief
			top := 85 + 38*float64(ridge) + h.relief*(math.Sin(along)+0.4*math.Sin(2.3*along))
			for y := max(0, int(top)); y < height; y++ {
				cover := min(1, float64(y+1)-top) // Softens the ridge's edge.
				picture.SetColorIndex(x, y, uint8((float64(ridge)+cover)*shades))
			}
		}
	}
	var out bytes.Buffer
	err := png.Encode(&out, picture)
	return out.Bytes(), err
}
