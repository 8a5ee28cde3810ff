package mapiter

import (
	"bytes"
	"database/sql"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"os/exec"
	"slices"
	"strings"

	"example.com/cases/in"
)

func LeakyCommandArguments() in.Result {
	cmd := exec.Command("cc", slices.Collect(maps.Keys(in.Counts()))...) // want `reaches the hash`
	return in.Hash(cmd.Args...)
}

func LeakyCommandText() in.Result {
	cmd := exec.Command("cc")
	for k := range in.Counts() { // want `reaches the hash`
		cmd.Args = append(cmd.Args, "-D"+k)
	}
	return in.Hash(cmd.String())
}

func CleanCommandTextWithoutItsEnvironment() in.Result {
	cmd := exec.Command("cc", in.Names()...)
	for k := range in.Counts() {
		cmd.Env = append(cmd.Env, k+"=1")
	}
	return in.Hash(cmd.String())
}

func CleanCommandForEachEntry() in.Result {
	lines := map[string]string{}
	for k := range in.Counts() {
		lines[k] = exec.Command("cc", k).String()
	}
	return in.Hash(lines["ant"])
}

func formRequest(names []string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	form.SetBoundary("b")
	for _, name := range names {
		form.WriteField(name, "1")
	}
	form.Close()
	req, _ := http.NewRequest(http.MethodPost, "/upload", &body)
	return req
}

func LeakyRequestBody() in.Result {
	body, _ := io.ReadAll(formRequest(slices.Collect(maps.Keys(in.Counts()))).Body) // want `reaches the hash`
	return in.Hash(string(body))
}

func CleanRequestMethod() in.Result {
	return in.Hash(formRequest(slices.Collect(maps.Keys(in.Counts()))).Method)
}

// These have the doubt any-order.

func runWithOptions(options map[string]bool) error {
	return exec.Command("cc", slices.Collect(maps.Keys(options))...).Run()
}

func sendForm(client *http.Client, fields map[string]bool) (*http.Response, error) {
	return client.Do(formRequest(slices.Collect(maps.Keys(fields))))
}

func selectColumns(db *sql.DB, columns map[string]bool) *sql.Row {
	return db.QueryRow("SELECT " + strings.Join(slices.Collect(maps.Keys(columns)), ", ") + " FROM t")
}
