package filename

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"spinneret/core/weburl"
)

// legal turns one piece of a URL into the name of a file or folder, of at most limit bytes.
func legal(piece string, limit int) string {
	name := norm.NFC.String(visible(weburl.Unescape(piece)))
	// A leading dot hides a file, or gives it a meaning to other programs: .git, .htaccess.
	if name == "" || name[0] == '.' || name[0] == ' ' {
		name = "_" + name[min(len(name), 1):]
	}
	if last := len(name) - 1; name[last] == '.' || name[last] == ' ' { // Windows drops these.
		name = name[:last] + "_"
	}
	if isDevice(name) {
		name = "_" + name
	}
	if len(name) > limit {
		tail := mark(piece)
		name = strings.ToValidUTF8(name[:limit-len(tail)], "") + tail
	}
	return name
}

// visible replaces what some system forbids, and what could disguise a name.
func visible(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == utf8.RuneError:
			fmt.Fprintf(&out, "%%%02X", text[i])
		case !unicode.IsPrint(r) || strings.ContainsRune(`<>:"/\|?*`, r):
			out.WriteByte('_')
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isDevice reports whether Windows takes a name, with any extension, for a device.
func isDevice(name string) bool {
	base, _, _ := strings.Cut(name, ".")
	switch base = strings.ToUpper(strings.TrimRight(base, " ")); base {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$", "CLOCK$":
		return true
	}
	isPort := strings.HasPrefix(base, "COM") || strings.HasPrefix(base, "LPT")
	return isPort && utf8.RuneCountInString(base) == 4 && strings.ContainsAny(base[3:], "0123456789¹²³")
}

// cutExtension splits off a final dot and the few letters and digits after it.
func cutExtension(leaf string) (stem, ext string) {
	const longest = len(".webmanifest")
	dot := strings.LastIndexFunc(leaf, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if dot < 1 || leaf[dot] != '.' || dot == len(leaf)-1 || len(leaf)-dot > longest {
		return leaf, ""
	}
	return leaf[:dot], leaf[dot:]
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
