// Package builds hashes what is stable only within one build, which one test run cannot show.
package builds

import (
	"crypto/sha256"
	"io"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
)

// Keys hashes both text forms.
func Keys(m proto.Message) (a, b [32]byte) {
	data, _ := protojson.Marshal(m) // want
	text := prototext.Format(m)     // want
	return sha256.Sum256(data), sha256.Sum256([]byte(text))
}

// Show only writes one.
func Show(w io.Writer, m proto.Message) error {
	_, err := io.WriteString(w, protojson.Format(m))
	return err
}
