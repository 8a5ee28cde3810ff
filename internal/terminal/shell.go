package terminal

import (
	"fmt"
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command returns words as a line for a POSIX shell, which is safe to print.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted[i] = word
		case Safe(word) == word:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		default:
			quoted[i] = "$'"
			for _, b := range []byte(word) {
				if b < ' ' || b > '~' || b == '\'' || b == '\\' {
					quoted[i] += fmt.Sprintf(`\%03o`, b)
				} else {
					quoted[i] += string(b)
				}
			}
			quoted[i] += "'"
		}
	}
	return strings.Join(quoted, " ")
}
