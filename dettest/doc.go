// Package dettest tests code that makes cache keys, IDs and canonical output.
//
//   - [Stable]: the bytes are the same on every call, in every process and anywhere.
//   - [StableFor]: the same for each of many inputs, which may be drawn at random.
//   - [OrderInvariant]: the order of a list does not change its key.
//   - [Sensitive]: every field does change it.
//   - [Golden]: it is the same as in the last release.
//   - [Resume]: what one process stores, the next one finds.
//
// Stable, StableFor and Resume start the test binary again, for the calling test alone.
// So TestMain and the code of the test before the call run again, and the test
// must reach the call in the same way each time. Call them from the goroutine
// that runs the test, or the function of a [testing/synctest] bubble.
//
// The package imports the standard library only.
package dettest
