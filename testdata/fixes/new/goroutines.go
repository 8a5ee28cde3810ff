package main

import (
	"fmt"
	"sync"
)

func gathered() {
	var mu sync.Mutex
	var wg sync.WaitGroup
	var squares []int
	for i := range 20 {
		wg.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			squares = append(squares, i*i)
		})
	}
	wg.Wait()
	fmt.Println(squares)
}
