package dettest

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/detvet/detvet/dettest/internal/snapshot"
)

// StableFor checks what [Stable] checks, for each of the inputs, and shows the
// smallest that fails. The fresh processes get this process's inputs, so these
// may come from testing/quick, rapid or a fuzz test. Whatever else f reads, each
// process makes for itself. Each call starts its own processes, so pass many inputs at once.
//
// The first call of f gets the input itself, and every other a deep copy. A copy
// keeps unexported fields, nil against empty, NaNs, cycles and shared memory,
// but not addresses or the spare capacity of a slice. An input that cannot be
// copied, such as one with a function or a channel, is a failure. So is a named
// type in an interface, unless it is a part of T or the fresh process finds it
// in its own inputs.
func StableFor[T any](t testing.TB, inputs []T, f func(T) []byte) {
	t.Helper()
	c := newCall(t).onAnySeed()
	if inFreshProcess() {
		if c.id == wantedCall {
			results, err := resultsForParent(inputs, f)
			if err != nil {
				t.Fatalf("dettest.StableFor: %v", err)
			}
			c.answer(results)
		}
		return
	}
	if err := checkInputs(c, inputs, f); err != nil {
		t.Errorf("dettest.StableFor: %v", err)
	}
}

// A batch holds the inputs of StableFor, smallest first.
type batch[T any] struct {
	indexes   []int // in the caller's slice
	snapshots []*snapshot.Snapshot
	types     snapshot.Catalog
}

func newBatch[T any](inputs []T) (*batch[T], error) {
	if len(inputs) == 0 {
		return nil, errors.New("there are no inputs; give at least 1")
	}
	b := &batch[T]{types: snapshot.NewCatalog(inputs)}
	var taken []*snapshot.Snapshot
	for i, input := range inputs {
		s, err := snapshot.Take(input)
		if err == nil {
			_, err = snapshot.Restore[T](s, b.types)
		}
		if err != nil {
			return nil, fmt.Errorf("inputs[%d] cannot be handed over: %w; pass plain data, and build the rest in the function", i, err)
		}
		b.indexes, taken = append(b.indexes, i), append(taken, s)
	}
	slices.SortFunc(b.indexes, func(i, j int) int { return cmp.Or(snapshot.Compare(taken[i], taken[j]), cmp.Compare(i, j)) })
	for _, i := range b.indexes {
		b.snapshots = append(b.snapshots, taken[i])
	}
	return b, nil
}

// copy returns an input as it was before any function could change it.
func (b *batch[T]) copy(i int) T {
	input, _ := snapshot.Restore[T](b.snapshots[i], b.types) // newBatch has seen this succeed
	return input
}

func (b *batch[T]) describe(i int) string {
	return fmt.Sprintf("the smallest input that fails is inputs[%d]: %s", b.indexes[i], abbreviate(b.copy(i)))
}

func checkInputs[T any](c call, inputs []T, f func(T) []byte) error {
	b, err := newBatch(inputs)
	if err != nil {
		return err
	}
	var want [][]byte
	for i, index := range b.indexes {
		result, panicked := resultOf(f, inputs[index])
		if panicked {
			return fmt.Errorf("%s\n%s", result, b.describe(i))
		}
		want = append(want, result)
	}
	file := filepath.Join(c.t.TempDir(), "inputs")
	data, err := encode(b.snapshots)
	if err := errors.Join(err, os.WriteFile(file, data, 0o600)); err != nil {
		return err
	}
	d, err := (&trial{
		want: want,
		again: func(i int) []byte {
			result, _ := resultOf(f, b.copy(i))
			return result
		},
		fresh: func(env ...string) (results [][]byte, err error) {
			answer, err := c.fresh(append([]string{envInputs + "=" + file}, env...)...)
			if err == nil {
				err = gob.NewDecoder(bytes.NewReader(answer)).Decode(&results)
			}
			return results, err
		},
	}).run()
	if d == nil {
		return err
	}
	hint := ""
	if d.call == 2 {
		hint = "call 1 had the input itself and call 2 a copy, so the cause may also be an address, as in err == io.EOF\n"
	} else if d.call == 0 && d.env == nil {
		hint = "only the input is handed over, so the cause may also be random data that the function takes from the test\n"
	}
	return fmt.Errorf("the result differs %s\n%s\n%s\n%sreproduce with: %s",
		d.when(), b.describe(d.input), contrast(d.want, d.got), hint, d.inEnvironment(rerun(c.t)))
}

// resultsForParent returns the encoded results of f for the inputs of the process
// that started this one. This process's own inputs serve only to show their types.
func resultsForParent[T any](own []T, f func(T) []byte) ([]byte, error) {
	data, err := os.ReadFile(os.Getenv(envInputs))
	if err != nil {
		return nil, err
	}
	var snapshots []*snapshot.Snapshot
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&snapshots); err != nil {
		return nil, err
	}
	types := snapshot.NewCatalog(own)
	var results [][]byte
	for _, s := range snapshots {
		input, err := snapshot.Restore[T](s, types)
		if err != nil {
			return nil, fmt.Errorf("an input cannot be handed over: %w; add a fixed input that holds one", err)
		}
		result, _ := resultOf(f, input)
		results = append(results, result)
	}
	return encode(results)
}

// resultOf returns the result of f or, in its place, a sentence about its panic.
func resultOf[T any](f func(T) []byte, input T) (result []byte, panicked bool) {
	defer func() {
		if cause := recover(); cause != nil {
			result, panicked = []byte("the function panicked: "+describePanic(cause)), true
		}
	}()
	return bytes.Clone(f(input)), false
}

func encode[T any](value T) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(value)
	return data.Bytes(), err
}
