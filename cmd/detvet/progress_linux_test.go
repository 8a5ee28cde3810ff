package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/detvet/detvet/internal/testtool"
)

// A screen is a run of detvet with its standard error on a pseudo-terminal.
type screen struct {
	cmd    *exec.Cmd
	stdout bytes.Buffer
	reader *bufio.Reader
	shown  string
	temp   string // the run's TMPDIR
}

const screenWidth = 80

func startOnScreen(t *testing.T, dir string, variables []string, args ...string) *screen {
	t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { master.Close() })
	ioctl := func(request uintptr, argument unsafe.Pointer) {
		if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, master.Fd(), request, uintptr(argument)); errno != 0 {
			t.Fatal(errno)
		}
	}
	var locked, number uint32
	ioctl(syscall.TIOCSPTLCK, unsafe.Pointer(&locked))
	ioctl(syscall.TIOCGPTN, unsafe.Pointer(&number))
	ioctl(syscall.TIOCSWINSZ, unsafe.Pointer(&[4]uint16{24, screenWidth}))
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer slave.Close()

	s := &screen{cmd: exec.CommandContext(t.Context(), detvet, args...), reader: bufio.NewReader(master), temp: t.TempDir()}
	s.cmd.Dir, s.cmd.Stdout, s.cmd.Stderr = dir, &s.stdout, slave
	s.cmd.Env = append(append(s.cmd.Environ(), "TERM=xterm", "TMPDIR="+s.temp), variables...)
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	deadline := time.AfterFunc(2*time.Minute, func() { _ = s.cmd.Process.Kill() })
	t.Cleanup(func() { deadline.Stop() })
	return s
}

// await reads until the screen has shown a match of a regular expression.
func (s *screen) await(t *testing.T, pattern string) {
	t.Helper()
	for want := regexp.MustCompile(pattern); !want.MatchString(s.shown); {
		c, _, err := s.reader.ReadRune()
		if err != nil {
			t.Fatalf("the terminal never showed %s:\n%q", pattern, s.shown)
		}
		s.shown += string(c)
	}
}

// finish waits for the end, and checks that no temporary file is left.
func (s *screen) finish(t *testing.T) testtool.Output {
	t.Helper()
	rest, _ := io.ReadAll(s.reader) // a terminal ends with an error
	s.shown += string(rest)
	_ = s.cmd.Wait()
	if left, _ := filepath.Glob(filepath.Join(s.temp, "detvet-*")); len(left) > 0 {
		t.Errorf("the run has left %v", left)
	}
	return testtool.Output{Stdout: s.stdout.String(), Stderr: s.shown, Code: s.cmd.ProcessState.ExitCode()}
}

// gateGo returns a PATH with a go command that runs the real one, and then does not end
// while the folder gates has a file named after its verb. In the copy of a commit, that is "old-" and the verb.
func gateGo(t *testing.T, closed ...string) (path []string, gates string) {
	real, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	gates = t.TempDir()
	script := `#!/bin/sh
case $PWD in */detvet-since-*) gate=old-$1;; *) gate=$1;; esac
"$REAL_GO" "$@" || exit
while [ -e "$GATES/$gate" ]; do sleep 0.05; done
`
	for _, name := range append(closed, "go") {
		if err := os.WriteFile(filepath.Join(gates, name), []byte(script), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return []string{"PATH=" + gates + ":" + os.Getenv("PATH"), "REAL_GO=" + real, "GATES=" + gates}, gates
}

func TestProgressOnATerminal(t *testing.T) {
	long := strings.Repeat("long", 20)
	dir := testtool.Module(t, "-- "+long+"/a.go --\npackage a\n\nimport _ \"example.com/m/dep\"\n"+leak("Text")+"-- dep/dep.go --\npackage dep\n")
	path, gates := gateGo(t, "list", "vet")
	s := startOnScreen(t, dir, path, "report", "./"+long)
	for _, phase := range [][2]string{
		{"list", `\[[1-9]\d*s\] listing packages`}, // the clock runs while nothing else happens
		{"vet", `s\] compiling and analysing: 1 of 1 package, 1 dependency \(last: example`},
	} {
		s.await(t, phase[1])
		if err := os.Remove(filepath.Join(gates, phase[0])); err != nil {
			t.Fatal(err)
		}
	}
	out := s.finish(t).Expect(t, 1)
	lines := strings.Split(out.Stderr, "\r\x1b[K")
	for _, line := range lines {
		if len(line) >= screenWidth || strings.Contains(line, "\n") {
			t.Errorf("this line cannot be replaced: %q", line)
		}
	}
	if last := lines[len(lines)-1]; last != "" {
		t.Errorf("%q stays on the screen", last)
	}

	if piped := runReport(t, dir, "./"+long); piped.Stderr != "" || piped.Stdout != out.Stdout {
		t.Errorf("without a terminal, want only the report:\n%q", piped)
	}
	if dumb := startOnScreen(t, dir, []string{"TERM=dumb"}, "report", "./"+long).finish(t); dumb.Stderr != "" {
		t.Errorf("a dumb terminal got %q", dumb.Stderr)
	}
}

func TestSinceCleansUpAfterAnInterrupt(t *testing.T) {
	dir := committedModule(t, leakyFile("a.go", "Old"))
	path, _ := gateGo(t, "old-vet")
	s := startOnScreen(t, dir, path, "report", "-since=HEAD")
	s.await(t, `at [0-9a-f]{10}: compiling and analysing: 1 of 1 package`)
	if copies, _ := filepath.Glob(filepath.Join(s.temp, "detvet-since-*")); len(copies) != 1 {
		t.Errorf("want one copy, got %v", copies)
	}
	if err := s.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if out := s.finish(t).Expect(t, 2, "\x1b[Kdetvet report: interrupted"); out.Stdout != "" {
		t.Errorf("an unfinished comparison has reported:\n%s", out.Stdout)
	}
}
