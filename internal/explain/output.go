package explain

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/leak"
	"github.com/detvet/detvet/internal/terminal"
	"github.com/detvet/detvet/internal/vet"
)

// An output writes stories for people, or as JSON.
type output struct {
	w      io.Writer
	dir    string // from which paths are given
	read   func(file string) ([]byte, error)
	asJSON bool
}

type jsonStep struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type jsonStory struct {
	Outcome leak.Outcome `json:"outcome"`
	Why     string       `json:"why,omitempty"`
	Steps   []jsonStep   `json:"steps"`
	Advice  string       `json:"advice,omitempty"`
	Others  []jsonStory  `json:"others,omitempty"` // of the same line
}

type jsonOverview struct {
	Outcomes map[leak.Outcome]int `json:"outcomes"`
	Withheld []jsonStory          `json:"withheld"`
	Lost     []jsonStory          `json:"lost"`
}

func (o output) json(stories []story) []jsonStory {
	list := []jsonStory{}
	for _, s := range stories {
		item := jsonStory{Outcome: s.outcome, Why: s.why, Advice: s.advice}
		for _, step := range s.steps {
			item.Steps = append(item.Steps, jsonStep{o.path(step.Start.File), step.Start.Line, step.Message})
		}
		list = append(list, item)
	}
	return list
}

var headlines = [...]string{
	leak.Reported: "it reaches a sink",
	leak.Withheld: "it reaches a sink, but is held back",
	leak.Lost:     "detvet cannot follow it to its end",
	leak.Harmless: "it cannot change a result",
}

// stories writes all the steps of the orders of one line.
func (o output) stories(stories []story) error {
	if o.asJSON {
		list := o.json(stories)
		list[0].Others = list[1:]
		return terminal.WriteJSON(o.w, list[0])
	}
	w := bufio.NewWriter(o.w)
	for i, s := range stories {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s: %s\n\n", s.outcome, headlines[s.outcome])
		last := ""
		for _, step := range s.steps {
			if place := o.place(step.Start); place != last {
				fmt.Fprintf(w, "%s: %s\n", place, o.code(step.Start))
				last = place
			}
			fmt.Fprintf(w, "    %s\n", terminal.Safe(step.Message))
		}
		if s.advice != "" {
			fmt.Fprintf(w, "\n%s\n", terminal.Safe(s.advice))
		}
	}
	return w.Flush()
}

// overview counts the outcomes, and lists the withheld and the lost.
func (o output) overview(stories []story) error {
	var by [leak.Harmless + 1][]story
	for _, s := range stories {
		by[s.outcome] = append(by[s.outcome], s)
	}
	counts, words := map[leak.Outcome]int{}, []string{}
	for outcome := range leak.Harmless + 1 {
		counts[outcome], words = len(by[outcome]), append(words, fmt.Sprint(len(by[outcome]), " ", outcome))
	}
	if o.asJSON {
		return terminal.WriteJSON(o.w, jsonOverview{counts, o.json(by[leak.Withheld]), o.json(by[leak.Lost])})
	}
	w := bufio.NewWriter(o.w)
	listed := slices.Concat(by[leak.Withheld], by[leak.Lost])
	for _, s := range listed {
		fmt.Fprintf(w, "%s: %s (%s), ends at %s\n", o.place(s.start()), s.outcome, s.why, o.place(s.steps[len(s.steps)-1].Start))
	}
	if len(listed) > 0 {
		fmt.Fprint(w, "\nFor the whole way of one, run detvet explain FILE:LINE.\n")
	}
	fmt.Fprintf(w, "%s: %s\n", terminal.Count(len(stories), "source", "sources"), strings.Join(words, ", "))
	return w.Flush()
}

// path returns a file's path from the working directory, which may be any folder of the module.
func (o output) path(file string) string {
	if rel, err := filepath.Rel(o.dir, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

func (o output) place(p vet.Position) string {
	return fmt.Sprintf("%s:%d", terminal.Safe(o.path(p.File)), p.Line)
}

// code returns a line of source, or "" if a //line directive has named a file that is not there.
func (o output) code(p vet.Position) string {
	text, _ := o.read(p.File)
	if lines := strings.Split(string(text), "\n"); p.Line >= 1 && p.Line <= len(lines) {
		return terminal.Code(lines[p.Line-1])
	}
	return ""
}
