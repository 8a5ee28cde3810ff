package report

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

var withoutLayout = strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "")

// gitHubLineHashes returns the primaryLocationLineHash of each line of a file.
//
// The values must be those of GitHub's upload-sarif action, which warns of each
// one that differs, and gives its own to the alerts of a file that has none.
// It drops blanks, and reads the 100 UTF-16 code units from the start of a line
// as the digits of a number in base 37, modulo 2⁶⁴. After the end of the file
// come 0xFFFF and zeros. A count tells lines with the same number apart.
func gitHubLineHashes(text string) []string {
	const window, base, endOfFile = 100, 37, 0xFFFF
	units := append(utf16.Encode([]rune(withoutLayout.Replace(text))), endOfFile)
	padded := append(units, make([]uint16, window)...)
	var hashes []string
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}
