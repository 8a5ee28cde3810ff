package pin

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Frame is a line of a pinned program, with the file name that the compiler has recorded.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// A Site is the line outside the standard library at which a loop over a map starts.
type Site struct {
	Frame
	// ByInsertion says that its keys have differed only by address, so that
	// its order has rested on the order in which they were inserted.
	ByInsertion bool
	// Paths holds the callers, nearest first. They are logged only under a rule for this one site.
	Paths map[ID][]Frame
}

// Sites is what pinned programs have logged.
type Sites map[ID]*Site

// Environ returns the variables that make pinned programs take an order, and log to a folder.
func Environ(order Order, logDir string) []string {
	return []string{seedVariable + "=" + order.String(), "DETVET_LOG=" + logDir}
}

// Read adds the events in a folder, and returns how many pinned processes have started.
func (s Sites) Read(logDir string) (processes int, err error) {
	entries, err := os.ReadDir(logDir)
	if err != nil {
		return 0, err
	}
	for _, entry := range entries { // sorted by name, so ties come after sites
		var event string
		var id, path ID
		if _, err := fmt.Sscanf(strings.ReplaceAll(entry.Name(), "-", " "), "%s %x %x", &event, &id, &path); err != nil {
			return 0, fmt.Errorf("%s is not the log of a pinned program", filepath.Join(logDir, entry.Name()))
		}
		site := s[id]
		switch {
		case event == "start":
			processes++
		case event == "tie" && site != nil:
			site.ByInsertion = true
		case event == "site" && site == nil, event == "path" && (site == nil || site.Paths[path] == nil):
			frames, err := readFrames(filepath.Join(logDir, entry.Name()))
			if err != nil {
				return 0, err
			} else if len(frames) == 0 {
				continue // its process was killed as it wrote, or the path is all in the standard library
			}
			if site == nil {
				site = &Site{Frame: frames[0], Paths: map[ID][]Frame{}}
				s[id] = site
			}
			if event == "path" {
				site.Paths[path] = frames[1:]
			}
		}
	}
	return processes, nil
}

func readFrames(file string) ([]Frame, error) {
	data, err := os.ReadFile(file)
	var frames []Frame
	for fields := strings.Split(string(data), "\x00"); err == nil && len(fields) > 3; fields = fields[3:] {
		frame := Frame{Function: fields[0], File: fields[1]}
		frame.Line, err = strconv.Atoi(fields[2])
		frames = append(frames, frame)
	}
	return frames, err
}
