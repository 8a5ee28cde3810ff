package heap

import (
	"maps"
	"math/rand/v2"
	"testing"
)

// Tables are forked, written and compared at random, beside plain maps.
func TestTablesAgreeWithMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tables, models := []*table{{}}, []map[int]*Value{{}}
	for range 5000 {
		a, b, i := random.IntN(len(tables)), random.IntN(len(tables)), random.IntN(1<<random.IntN(14))
		switch random.IntN(20) {
		case 0:
			fork := tables[a].fork()
			tables, models = append(tables, &fork), append(models, maps.Clone(models[a]))
		case 1: // a becomes like b, as in a merge
			tables[a].differences(tables[b], func(i int, x, y *Value) {
				if x == y || x != models[a][i] || y != models[b][i] {
					t.Fatalf("a wrong difference at %d", i)
				}
				tables[a].set(i, y)
				models[a][i] = y
			})
			maps.DeleteFunc(models[a], func(_ int, v *Value) bool { return v == nil })
			if !maps.Equal(models[a], models[b]) {
				t.Fatal("a difference was missed")
			}
		default:
			models[a][i] = new(Value)
			tables[a].set(i, models[a][i])
		}
		if tables[b].get(i) != models[b][i] {
			t.Fatalf("table %d is wrong at %d", b, i)
		}
	}
}
