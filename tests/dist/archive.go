package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// collect reads the files and folders of dir that match the patterns, but no dotfiles.
func collect(dir string, patterns ...string) (files []file, err error) {
	tree := os.DirFS(dir)
	for _, pattern := range patterns {
		matches, _ := fs.Glob(tree, pattern) // Only a bad pattern fails.
		for _, match := range matches {
			err = errors.Join(err, fs.WalkDir(tree, match, func(name string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
					return err
				}
				content, err := fs.ReadFile(tree, name)
				files = append(files, file{name, 0o644, content})
				return err
			}))
		}
	}
	return files, err
}

// A format packs files inside one folder. They carry the time of packing: a
// static server makes its cache validators from it.
type format struct {
	extension string
	pack      func(folder string, files []file) ([]byte, error)
}

var (
	tarball = format{".tar.gz", packTar}
	zipFile = format{".zip", packZip}
)

func packTar(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	w := tar.NewWriter(z)
	now := time.Now().Truncate(time.Second) // tar would round it into the future.
	for _, f := range files {
		err := w.WriteHeader(&tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: now})
		if err == nil {
			_, err = w.Write(f.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), z.Close())
	return out.Bytes(), err
}

func packZip(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(f.mode)
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
