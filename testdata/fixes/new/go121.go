//go:build go1.21

package main

import (
	"fmt"
	"slices"
)

func before123(m map[string]int) {
	for k, v := range m {
		fmt.Println(k, v)
	}
}

func sharedValueCopied(m map[string]int) {
	var kept []*int
	for k, v := range m {
		v := v
		kept = append(kept, &v)
		fmt.Println(k, len(kept))
	}
}

func before122(m map[string]int) {
	list := entries(m)
	slices.SortFunc(list, func(a, b entry) int {
		return b.count - a.count
	})
	fmt.Println(list[:2])
}
