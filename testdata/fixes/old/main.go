package main

import (
	"fmt"
	"time"
)

func main() {
	for k, v := range map[string]int{"a": 1, "b": 2, "c": 3, "d": 4} {
		fmt.Println(k, v)
	}
	months := map[time.Month]bool{1: true, 2: true, 3: true, 4: true}
	for month := range months {
		fmt.Println(month)
	}
}

func sharedVariable(m map[string]int) (kept []*int) {
	for k, v := range m { // want `all rounds share v`
		kept = append(kept, &v)
		fmt.Println(k)
	}
	return kept
}
