package replay

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The test binary is also the command that is replayed.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "program" {
		program(os.Args[2], os.Args[3:])
		return
	}
	m.Run()
}

//detvet:ignore these are the leaks that replay must find
func program(name string, args []string) {
	var keys []string
	for k := range map[string]bool{"a": true, "b": true, "c": true, "d": true, "e": true} {
		keys = append(keys, k)
	}
	switch name {
	case "echo":
		fmt.Printf("%q\n", args)
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "two entries":
		for k := range map[string]bool{"a": true, "b": true} {
			fmt.Println(k)
		}
	case "JSON order":
		fmt.Printf(`{"n": 1, "list": ["%s"]}`, strings.Join(keys, `","`))
	case "cut":
		fmt.Printf("top\n%s\n%s\n", keys[0], keys[1])
	case "JSON cut":
		fmt.Printf(`{"top": [{"id": %q}]}`, keys[0])
	case "digest":
		fmt.Printf("header\nsum: %s\n", keys[0])
	case "JSON field":
		fmt.Printf(`{"list": [1, 2], "sum": %q}`, keys[0])
	case "clock":
		fmt.Printf("header\n%d\n", time.Now().UnixNano())
	case "binary":
		fmt.Printf("\x00\x1b%d", rand.Int64())
	case "variable":
		fmt.Println(os.Getenv(args[0]))
	case "order and zone":
		fmt.Printf("%s\n%s\n", os.Getenv("TZ"), strings.Join(keys, "\n"))
	case "exit code":
		os.Exit(rand.N(2))
	case "fail":
		fmt.Fprintln(os.Stderr, "no such table")
		os.Exit(3)
	case "file":
		_ = os.WriteFile(args[0], []byte(strings.Join(keys, "\n")), 0o666)
	case "count":
		old, _ := os.ReadFile(args[0])
		_ = os.WriteFile(args[0], append(old, 'x'), 0o666)
	case "broken link":
		old, _ := os.Readlink(args[0])
		_ = os.Remove(args[0])
		_ = os.Symlink(old+"x", args[0])
	case "replace":
		_ = os.WriteFile(args[0]+".tmp", nil, 0o666)
		_ = os.Rename(args[0]+".tmp", args[0])
	case "hang":
		_ = exec.Command(os.Args[0], "program", "late", args[0]).Start()
		time.Sleep(time.Minute)
	case "late":
		time.Sleep(3 * time.Second)
		_ = os.WriteFile(args[0], nil, 0o666)
	case "large":
		size, _ := strconv.Atoi(args[0])
		_, _ = os.Stdout.Write(bytes.Repeat([]byte("x"), size))
		fmt.Println(rand.Int64())
	}
}

func replayed(t testing.TB, ctx context.Context, flags []string, args ...string) (out Outcome, code int) {
	var stdout bytes.Buffer
	code = Main(ctx, append(append(flags, "-json", "--", os.Args[0], "program"), args...), &stdout, io.Discard)
	if err := json.Unmarshal(stdout.Bytes(), &out); err != nil {
		t.Fatalf("%v: %s", err, &stdout)
	}
	return out, code
}

func TestVerdicts(t *testing.T) {
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	for _, c := range []struct {
		args    []string
		verdict verdict
		shows   string
	}{
		{[]string{"echo", "$HOME", "a b;"}, stable, "in 150 runs"},
		{[]string{"two entries"}, order, "at line 1"},
		{[]string{"JSON order"}, order, "at $.list[0]"},
		{[]string{"order and zone"}, order, ""},
		{[]string{"cut"}, membership, "at line 2"},
		{[]string{"JSON cut"}, membership, "at $.top[0].id"},
		{[]string{"digest"}, content, "- sum: "},
		{[]string{"JSON field"}, content, "at $.sum"},
		{[]string{"clock"}, content, "150 distinct"},
		{[]string{"binary"}, content, "at byte"},
		{[]string{"exit code"}, content, "exit status 1"},
		{[]string{"variable", "TZ"}, environment, "TZ="},
		{[]string{"variable", "LANG"}, environment, "LC_ALL="},
		{[]string{"variable", "GOMAXPROCS"}, environment, "GOMAXPROCS="},
	} {
		t.Run(strings.Join(c.args, " "), func(t *testing.T) {
			// 150 runs miss the second order of two entries once in 500 million times.
			out, code := replayed(t, t.Context(), []string{"-n=150", "-parallel=2"}, c.args...)
			if out.Verdict != c.verdict || (code == exitStable) != (c.verdict == stable) || !strings.Contains(out.Text(), c.shows) {
				t.Errorf("exit code %d and %s%s\nwant %s and %q", code, out.Text(), out.Error, c.verdict, c.shows)
			}
		})
	}
}

func TestFilesAndInput(t *testing.T) {
	file := filepath.Join(t.TempDir(), "out.txt")
	out, _ := replayed(t, t.Context(), []string{"-parallel=4", "-file", filepath.Join(filepath.Dir(file), "*.txt")}, "file", file)
	if _, err := os.Stat(file); err != nil || out.Verdict != order || out.Diff.Part != file {
		t.Errorf("got %+v, and the file: %v", out, err)
	}
	if out, _ := replayed(t, t.Context(), []string{"-n=3", "-stdin", file}, "cat"); out.Verdict != stable {
		t.Errorf("each run must read all the input, but got %+v", out)
	}
}

func TestErrors(t *testing.T) {
	for want, args := range map[string][]string{
		"no such table":   {"-n=2", "--", os.Args[0], "program", "fail"},
		"cannot start":    {"--", "./no such command"},
		"no command":      {"-n=3"},
		"at least 2":      {"-n=1", "--", os.Args[0]},
		"matched no file": {"-n=2", "-file=nothing*", "--", os.Args[0], "program", "echo"},
		"braces":          {"-n=2", "-file=*.{go,md}", "--", os.Args[0], "program", "echo"},
		"is empty":        {"-file=", "--", os.Args[0]},
		"cannot read":     {"-stdin=nothing", "--", os.Args[0]},
		"syntax error":    {"-file=[", "--", os.Args[0]},
	} {
		var output bytes.Buffer
		if code := Main(t.Context(), args, &output, &output); code != exitFailed || !strings.Contains(output.String(), want) {
			t.Errorf("%q: exit code %d and %q, want %q", args, code, &output, want)
		}
	}
}

func TestNoChildIsLeft(t *testing.T) {
	dir := t.TempDir()
	interrupted, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	first, _ := replayed(t, interrupted, nil, "hang", filepath.Join(dir, "a"))
	second, code := replayed(t, t.Context(), []string{"-timeout=300ms"}, "hang", filepath.Join(dir, "b"))
	time.Sleep(3500 * time.Millisecond)
	if left, _ := os.ReadDir(dir); len(left) > 0 || code != exitFailed || first.Error != "interrupted" || !strings.Contains(second.Error, "timed out") {
		t.Errorf("got %+v and %+v; grandchildren wrote %v", first, second, left)
	}
}

func TestDifferenceAtTheEndOfALongLine(t *testing.T) {
	if out, _ := replayed(t, t.Context(), []string{"-n=8"}, "large", "300000"); out.Verdict != content || !strings.HasPrefix(out.Diff.Place, "byte 30000") {
		t.Errorf("got %s", out.Text())
	}
}

func BenchmarkAgainstShellLoop(b *testing.B) {
	var ours, shell time.Duration
	for b.Loop() {
		start := time.Now()
		replayed(b, b.Context(), nil, "echo")
		ours += time.Since(start)
		start = time.Now()
		if err := exec.Command("sh", "-c", `for i in $(seq 40); do "$0" program echo >"$1"; done`, os.Args[0], filepath.Join(b.TempDir(), "out")).Run(); err != nil {
			b.Fatal(err)
		}
		shell += time.Since(start)
	}
	b.ReportMetric(float64(ours)/float64(shell), "x-shell")
}

func BenchmarkMemoryOfTenTimesTheOutput(b *testing.B) {
	allocated := func(size int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		replayed(b, b.Context(), []string{"-n=2"}, "large", strconv.Itoa(size))
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for b.Loop() {
		b.ReportMetric(allocated(400<<20)/allocated(40<<20), "x-memory")
	}
}
