package tiesort

import (
	"fmt"
	"net"
	"sort"
)

type shardRow struct {
	shard, size int
	text        string
}

type shardCursor struct {
	rows       []shardRow
	start, end int
}

func (c *shardCursor) next() bool {
	for c.start = c.end; c.end < len(c.rows) && c.rows[c.end].size == c.rows[c.start].size; {
		c.end++
	}
	return c.start < c.end
}

func (c *shardCursor) group() []shardRow { return c.rows[c.start:c.end] }

func EachGroup(rows []shardRow, send func([]shardRow)) {
	sort.Slice(rows, func(i, j int) bool { return rows[i].size < rows[j].size })
	for c := (&shardCursor{rows: rows}); c.next(); {
		send(c.group())
	}
}

type pageRequest struct{ from, to int }

func OnePage(rows []shardRow, page pageRequest) []shardRow {
	sort.Slice(rows, func(i, j int) bool { return rows[i].size < rows[j].size }) // want `sorting by size leaves ties`
	return rows[page.from:page.to]
}

func Plurality(votes map[string]int) string {
	winner, most := "", 0
	for name, n := range votes {
		if n > most {
			winner, most = name, n
		}
	}
	for name, n := range votes {
		if n == most && name != winner {
			return ""
		}
	}
	return winner
}

func WinnerAndMargin(votes map[string]int) (string, int) {
	winner, most, behind := "", 0, 0
	for name, n := range votes {
		if n > most { // want `leaves ties`
			winner, most = name, n
		}
	}
	for _, n := range votes {
		behind += most - n
	}
	return winner, behind
}

func Route(routes map[string]*net.IPNet, addr net.IP) (best string) {
	longest := -1
	for name, network := range routes {
		if size := len(network.Mask); network.Contains(addr) && size > longest {
			best, longest = name, size
		}
	}
	return best
}

func Narrowest(routes map[string]*net.IPNet) (best string) {
	longest := -1
	for name, network := range routes {
		if size := len(network.Mask); size > longest { // want `leaves ties`
			best, longest = name, size
		}
	}
	return best
}

type replica string

func (r replica) String() string { return "replica " + string(r) }

func CheckMerged(live map[replica]int, merged int) error {
	most, from := 0, replica("")
	for name, n := range live {
		if n > most {
			most, from = n, name
		}
	}
	if merged < most {
		return fmt.Errorf("%s has %d more", from, most-merged)
	}
	return nil
}

func PrintFullest(live map[replica]int) {
	most, from := 0, replica("")
	for name, n := range live {
		if n > most { // want `leaves ties`
			most, from = n, name
		}
	}
	fmt.Printf("%s is the fullest", from)
}
