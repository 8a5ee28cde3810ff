package search

import (
	"errors"
	"testing"
	"time"

	"github.com/detvet/detvet/dettest"
)

var request = Request{
	Path:   "/search",
	Params: map[string]string{"q": "go", "page": "2"},
	Tags:   []string{"new", "food"},
	Since:  time.Unix(1750000000, 0),
}

func TestKey(t *testing.T) {
	key := func(r Request) []byte {
		key, err := Key(r)
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	dettest.Stable(t, func() []byte { return key(request) })
	dettest.Sensitive(t, request, key, dettest.Ignore("TraceID"))
	dettest.Golden(t, "search", key(request))
}

func TestResume(t *testing.T) {
	dettest.Resume(t, func(dir string) {
		if _, err := Open(dir, request); err != nil {
			t.Fatal(err)
		}
	}, func(dir string) {
		if resumed, err := Open(dir, request); !resumed {
			t.Errorf("the same request was not resumed: %v", err)
		}
		changed := request
		changed.Path = "/images"
		if _, err := Open(dir, changed); !errors.Is(err, ErrChanged) {
			t.Errorf("a changed request gave %v", err)
		}
	})
}
