// Package filename gives URLs readable file names, of the form host/path.html.
// The names are distinct and legal on Windows, macOS and Linux alike.
package filename

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"spinneret/core/weburl"
)

// These limits, in bytes, keep a whole name within 200. Windows allows 260 with
// the folder that it is unpacked into.
const (
	maxFolders = 110 // All the folders of a name together.
	maxFolder  = 60
	maxStem    = 72
)

// A File is something to be named.
type File struct {
	URL string // Canonical.
	// Extensions are those under which a browser opens it rightly. The first is
	// added if the URL has none of them. With none, any will do.
	Extensions []string
	// Convert, if set, replaces the extension: the file is saved in another format.
	Convert string
}

// A wish is the name that a file gets if no other file or folder has it.
type wish struct {
	file              int
	folder, stem, ext string
	changed           bool // The name is not simply the URL's.
}

// Assign returns a name for each file. The order of the files does not affect their names.
func Assign(files []File) []string {
	wishes := make([]wish, len(files))
	for i, f := range files {
		wishes[i] = wishFor(i, f)
	}
	// Scripts may build a URL from its parts, so a name that is exactly its URL's has the first claim.
	slices.SortFunc(wishes, func(a, b wish) int {
		if a.changed && !b.changed {
			return 1
		} else if b.changed && !a.changed {
			return -1
		}
		x, y := files[a.file].URL, files[b.file].URL
		return cmp.Or(len(x)-len(y), strings.Compare(y, x)) // Lower case before upper.
	})
	t := tree{folders: map[string]string{"": ""}, taken: map[string]int{}}
	for i := range wishes {
		wishes[i].folder = t.folder(wishes[i].folder)
	}
	names := make([]string, len(files))
	for _, w := range wishes {
		names[w.file] = t.file(w.folder+w.stem, w.ext)
	}
	return names
}

func wishFor(i int, f File) wish {
	path := weburl.Path(f.URL)
	slash := strings.LastIndexByte(path, '/')
	leaf := cmp.Or(path[slash+1:], "index"+firstOf(f.Extensions))
	w := wish{file: i, folder: folders(weburl.Host(f.URL) + path[:slash])}

	w.stem, w.ext = cutExtension(leaf)
	if len(f.Extensions) > 0 && !slices.Contains(f.Extensions, strings.ToLower(w.ext)) {
		w.stem, w.ext = leaf, f.Extensions[0]
	} else if len(f.Extensions) == 0 && strings.Contains(strings.ToLower(w.ext), "htm") {
		w.stem, w.ext = leaf, ".txt" // It was not served as a page, so it must not open as one.
	}
	if _, query, ok := strings.Cut(f.URL, "?"); ok {
		w.stem += "@" + query
	}
	w.stem = legal(w.stem, maxStem)
	w.changed = w.stem+w.ext != weburl.Unescape(leaf)
	w.ext = cmp.Or(f.Convert, w.ext)
	return w
}

func firstOf(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[0]
}

// folders turns a host and path into folders, each with its slash. Those that do not fit become one.
func folders(path string) string {
	const hashed = len("~12345678/")
	var out strings.Builder
	for segment := range strings.SplitSeq(path, "/") {
		name := legal(segment, maxFolder)
		if out.Len()+len(name)+1 > maxFolders-hashed {
			return out.String() + mark(path) + "/"
		}
		out.WriteString(name + "/")
	}
	return out.String()
}

// mark stands for text that had to be left out.
func mark(text string) string { return fmt.Sprintf("~%08x", uint32(xxhash.Sum64String(text))) }

// A tree knows which names are in use. Its keys are folded.
type tree struct {
	folders map[string]string // To the one spelling that is used.
	taken   map[string]int    // By files and folders, with the last number given to a later claimant.
}

// folder returns the spelling of a folder. Those that a disk may not tell apart are one.
func (t *tree) folder(path string) string {
	key := fold(path)
	spelling, ok := t.folders[key]
	if !ok {
		parent := strings.LastIndexByte(path[:len(path)-1], '/') + 1
		spelling = t.folder(path[:parent]) + path[parent:]
		t.folders[key], t.taken[key[:len(key)-1]] = spelling, 1
	}
	return spelling
}

// file takes a name, numbering it if it is in use.
func (t *tree) file(stem, ext string) string {
	name := stem + ext
	wanted := fold(name)
	key := wanted
	for t.taken[key] > 0 {
		t.taken[wanted]++
		name = fmt.Sprint(stem, "~", t.taken[wanted], ext)
		key = fold(name)
	}
	t.taken[key] = 1
	return name
}

// fold is the same for any two names that some disk takes for one. Windows
// compares in upper case, and macOS folds case and accents' encodings.
func fold(name string) string {
	if isASCII(name) {
		return strings.ToLower(name)
	}
	return norm.NFD.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(name))))
}

// Reference returns the relative URL by which the file named from reaches the file named to.
func Reference(from, to string) string {
	shared := 0
	for i := 0; i < min(len(from), len(to)) && from[i] == to[i]; i++ {
		if from[i] == '/' {
			shared = i + 1
		}
	}
	return strings.Repeat("../", strings.Count(from[shared:], "/")) + weburl.EscapeBytes(to[shared:], "%#")
}
