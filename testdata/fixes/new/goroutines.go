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

func received() {
	results := make(chan int)
	for i := range 20 {
		go func() { results <- i * i }()
	}
	var squares []int
	for range 20 {
		squares = append(squares, <-results)
	}
	fmt.Println(squares)
}

func twoGroups() {
	var mu sync.Mutex
	var first, second sync.WaitGroup
	var squares []int
	for i := range 20 {
		second.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			squares = append(squares, i*i)
		})
	}
	first.Wait()
	second.Wait()
	fmt.Println(squares)
}
