package keydrift

import (
	"archive/tar"
	"archive/zip"
	"crypto/sha256"
	"time"

	"example.com/cases/in"
)

func CleanTarHoldsAnInstant() in.Result {
	h := sha256.New()
	w := tar.NewWriter(h)
	w.WriteHeader(&tar.Header{Name: "a", ModTime: time.Unix(noon, 0)})
	w.Close()
	return in.Hash(string(h.Sum(nil)))
}

func LeakyZipHoldsALocalDate() in.Result {
	h := sha256.New()
	w := zip.NewWriter(h)
	w.CreateHeader(&zip.FileHeader{Name: "a", Modified: time.Unix(noon, 0)}) // want `the machine's time zone`
	w.Close()
	return in.Hash(string(h.Sum(nil)))
}

func LeakyDateInTheNameInATar() in.Result {
	h := sha256.New()
	w := tar.NewWriter(h)
	w.WriteHeader(&tar.Header{Name: time.Unix(noon, 0).Format(time.DateTime)}) // want `the machine's time zone`
	w.Close()
	return in.Hash(string(h.Sum(nil)))
}
