package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// A Progress is a line that is rewritten as work goes on. It shows only on a terminal.
type Progress struct {
	terminal *os.File // nil if nothing is shown
	start    time.Time
	prefix   string
}

// NewProgress returns a Progress that writes to w.
func NewProgress(w io.Writer) Progress {
	if !Is(w) {
		return Progress{}
	}
	return Progress{terminal: w.(*os.File), start: time.Now()}
}

// IsShown reports whether anyone sees the line.
func (p Progress) IsShown() bool { return p.terminal != nil }

// About returns the same line for one part of the work, which it names first.
func (p Progress) About(part string) Progress {
	p.prefix += part + ": "
	return p
}

// Show replaces the line.
func (p Progress) Show(what string, done, total int) {
	p.Say(fmt.Sprintf("%s %d of %d", what, done, total))
}

// Say replaces the line, for work whose total is not known.
func (p Progress) Say(text string) { p.write(p.prefix + text) }

// Clear removes the line.
func (p Progress) Clear() { p.write("") }

// During is [Progress.Follow] for a text that does not change.
func (p Progress) During(text string) (stop func()) {
	return p.Follow(func() string { return text })
}

// Follow keeps the line up to date until stop is called, which removes it. The line
// starts with the time since NewProgress, so it moves even while the status does not.
// Status is called from another goroutine.
func (p Progress) Follow(status func() string) (stop func()) {
	if !p.IsShown() {
		return func() {}
	}
	stopped := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		for shown, ticks := "", time.Tick(100*time.Millisecond); ; {
			if line := fmt.Sprintf("[%s] %s%s", time.Since(p.start).Truncate(time.Second), p.prefix, status()); line != shown {
				p.write(line)
				shown = line
			}
			select {
			case <-ticks:
			case <-stopped:
				p.Clear()
				return
			}
		}
	})
	return func() {
		close(stopped)
		writer.Wait()
	}
}

// write cuts the text to the terminal's width, since a line that has wrapped cannot be replaced.
func (p Progress) write(text string) {
	if !p.IsShown() {
		return
	}
	line := []rune(Safe(text))
	if width, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && width > 0 {
		line = line[:min(len(line), width-1)]
	}
	fmt.Fprintf(p.terminal, "\r\x1b[K%s", string(line))
}
