//go:build go1.18

package main

import "fmt"

func tagged(m map[string]int) {
	for k := range m {
		fmt.Println(k)
	}
}
