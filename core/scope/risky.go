package scope

import (
	"slices"
	"strings"
	"unicode"

	"spinneret/core/weburl"
)

var riskyWords = []string{
	"logout", "logoff", "signout", "signoff", "endsession", "로그아웃",
	"delete", "destroy", "remove", "erase", "purge", "trash", "revoke", "deactivate", "unsubscribe", "삭제",
}

// Risky returns the word that makes url look like logging out or deleting, or
// "". Whole words count, in any style of joining: sign_out and deleteUser do,
// and /blog/outdoors and /deleted-scenes do not.
func Risky(url string) string {
	words := split(weburl.Target(weburl.Readable(url)))
	for i, word := range words {
		if slices.Contains(riskyWords, word) {
			return word
		}
		if i > 0 && slices.Contains(riskyWords, words[i-1]+word) {
			return words[i-1] + " " + word
		}
	}
	return ""
}

func split(text string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range text {
		if !unicode.IsLetter(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Fields(spaced.String())
}
