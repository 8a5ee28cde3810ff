//go:build unix

package sharedcache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/detvet/detvet/internal/testtool"
)

// BenchmarkSecondCheckout times "detvet report" with an empty cache, and then on another machine that shares it.
func BenchmarkSecondCheckout(b *testing.B) {
	b.Run("cachekey", func(b *testing.B) {
		source := testtool.Read(b, testtool.Root(), "testdata", "cachekey", "main.go")
		compare(b, func() string { return testtool.Module(b, "-- main.go --\n"+source) }, "./...")
	})
	b.Run("detvet", func(b *testing.B) {
		compare(b, func() string { return copyOfDetvet(b) }, "./cmd/...", "./analyzers/...", "./internal/...")
	})
}

func compare(b *testing.B, checkout func() string, patterns ...string) {
	var total [2]time.Duration
	for b.Loop() {
		cache := newCache(b)
		var reports [2]testtool.Output
		for i := range reports {
			m := newMachine(b, checkout(), cache, trimpath)
			start := time.Now()
			reports[i] = m.run(b, append([]string{m.detvet, "report"}, patterns...)...)
			total[i] += time.Since(start)
		}
		if reports[0].Code > 1 || reports[0] != reports[1] {
			b.Fatalf("the first report is:\n%s\nand the second:\n%s", reports[0], reports[1])
		}
	}
	b.ReportMetric(0, "ns/op") // it includes the copying
	b.ReportMetric(total[0].Seconds()/float64(b.N), "first-s")
	b.ReportMetric(total[1].Seconds()/float64(b.N), "second-s")
	b.ReportMetric(total[1].Seconds()/total[0].Seconds(), "second/first")
}

func copyOfDetvet(b *testing.B) string {
	root := testtool.Root()
	dir := testtool.Module(b, "-- go.mod --\n"+testtool.Read(b, root, "go.mod")+"-- go.sum --\n"+testtool.Read(b, root, "go.sum"))
	for _, folder := range []string{"analyzers", "cmd", "detkey", "dettest", "internal"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(root, folder))); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}
