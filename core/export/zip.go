package export

import (
	"archive/zip"
	"io"
	"time"

	"github.com/klauspost/compress/flate"
)

const zipType = "application/zip"

// An archive is a ZIP being written. It turns to ZIP64 past 65,535 files or 4 GB.
type archive struct{ *zip.Writer }

func newArchive(out io.Writer) archive {
	w := zip.NewWriter(out)
	deflater, _ := flate.NewWriter(nil, deflateLevel) // It fails only on an unknown level.
	w.RegisterCompressor(zip.Deflate, func(entry io.Writer) (io.WriteCloser, error) {
		deflater.Reset(entry)
		return deflater, nil
	})
	return archive{w}
}

func (a archive) add(name string, modified time.Time, packed bool, content io.WriterTo) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
	// This also marks the entry as from Unix. Some unzip builds read any other name in a DOS code page.
	header.SetMode(0o644)
	if packed {
		header.Method = zip.Store
	}
	entry, err := a.CreateHeader(header)
	if err == nil {
		_, err = content.WriteTo(entry)
	}
	return err
}
