package main

import (
	"fmt"
	mp "maps"
	. "slices"
	"time"
)

func collect(m map[string]int) { fmt.Println(Collect(mp.Keys(m))) }

func sequence(m map[string]int) {
	for k := range mp.Keys(m) {
		fmt.Println(k)
	}
}

func zone() { digest(time.Unix(0, 0).String()) }
