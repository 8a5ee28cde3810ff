// Package canonical compares detkey with github.com/gowebpki/jcs, an independent
// implementation of RFC 8785, for its bytes and for its speed. It holds only tests.
package canonical
