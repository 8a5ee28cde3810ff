package main

import (
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// Each of these is a bug in some programs and is meant in others.
const oftenMeant = `
-- a.go --
package a

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"
)

func keys(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }

func command(m map[string]int) error { return exec.Command("cc", keys(m)...).Run() } // want

func statement(db *sql.DB, m map[string]int) {
	text := "SELECT 1"
	for column := range m { // want
		text += ", " + column
	}
	db.Query(text)
}

func locks(tx *sql.Tx, m map[string]int) {
	for id, n := range m { // want
		tx.Exec("UPDATE t SET n = ? WHERE id = ?", n, id)
	}
}

func body(m map[string]int) {
	var text strings.Builder
	for name := range m { // want
		text.WriteString(name)
	}
	req, _ := http.NewRequest("POST", "/", strings.NewReader(text.String()))
	http.DefaultClient.Do(req)
}

func digest(text string) [32]byte { return sha256.Sum256([]byte(text)) }

func clock(order string) [32]byte { return digest(fmt.Sprint(order, time.Now().Unix())) } // want

func timed(order string) ([32]byte, time.Duration) {
	start := time.Now()
	return digest(order), time.Since(start)
}

type Cache struct{ local, universal, private map[string]int }

func (c *Cache) Add(unix int64) {
	c.local[time.Unix(unix, 0).Format(time.DateOnly)]++ // want
	c.universal[time.Unix(unix, 0).UTC().Format(time.DateOnly)]++
	c.private[time.Unix(unix, 0).Format(time.DateOnly)]++
}

func (c *Cache) Send(w io.Writer) {
	json.NewEncoder(w).Encode(c.local)
	json.NewEncoder(w).Encode(c.universal)
}
`

func TestDoubtfulSinksOfLibraries(t *testing.T) {
	dir := testtool.Module(t, oftenMeant)
	testtool.Run(t, dir, detvet, "report").Expect(t, 0)
	out := testtool.Run(t, dir, "go", "vet", "-vettool="+detvet, "-doubtful", "./...")
	out.ExpectPlaces(t, dir, testtool.Wanted(t, dir)...)
	out.Expect(t, 1,
		"reaches the arguments of the command that",
		"reaches the SQL that db.Query sends",
		"reaches the SQL that tx.Exec sends",
		"reaches the body of the request that http.DefaultClient.Do sends",
		"the present time, from time.Now, reaches the hash",
		"reaches the keys of a map that json.Encoder.Encode encodes",
		"unsure (any-order)", "unsure (on-purpose)")
}
