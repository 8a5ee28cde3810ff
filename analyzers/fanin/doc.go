// Package fanin defines an Analyzer that follows the order in which goroutines
// finish.
//
// # Analyzer fanin
//
// fanin: report results that are gathered as goroutines finish and then reach a sink
//
// A mutex or a channel makes gathering safe, but not repeatable:
//
//	for _, path := range paths {
//		wg.Go(func() {
//			body := read(path)
//			mu.Lock()
//			defer mu.Unlock()
//			bodies = append(bodies, body) // wrong
//		})
//	}
//	wg.Wait()
//	return sha256.Sum256(bytes.Join(bodies, nil))
//
// Give each goroutine a place of its own:
//
//	for i, path := range paths {
//		wg.Go(func() { bodies[i] = read(path) }) // right
//	}
//
// A dedupe, a limit or a "first one wins" over such results changes which of
// them survive, and no later sort helps. Goroutines that print as they finish
// are showing progress, and are not reported.
package fanin
