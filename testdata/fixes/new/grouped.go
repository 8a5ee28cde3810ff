package main

import (
	"example.com/new/text"
)

func onlyOtherImports(map[string]int) {
	all := ""
	for k := range map[string]bool{"a": true, "b": true, "c": true} {
		all += k
	}
	digest(text.Quote(all))
}
