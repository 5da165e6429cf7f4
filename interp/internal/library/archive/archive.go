// Package archive is the format of the file that describes one compiled
// package: a zip, so that each part is unpacked only when it is wanted.
package archive

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// The parts of an archive.
const (
	// Export is export data for linux/amd64. Where another platform's differs,
	// it stands beside it, in the part named by [Variant].
	Export = "export"
	// Mentions lists the other packages whose types the export data repeats.
	Mentions = "mentions"
	// Docs is a JSON object from Name, or Type.Member, to its doc comment. The
	// package's own is under the empty name.
	Docs = "docs"
)

// Variant names the part that holds one platform's export data.
func Variant(goos, goarch string) string { return Export + "." + goos + "." + goarch }

// FileName is the name of the archive for an import path.
func FileName(path string) string { return strings.ReplaceAll(path, "/", "+") + ".zip" }

// Pack makes an archive. The same parts give the same bytes.
func Pack(parts map[string][]byte) ([]byte, error) {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, err := w.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := part.Write(parts[name]); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return buf.Bytes(), err
}

// Archive reads what Pack made.
type Archive struct{ zip *zip.Reader }

// Open reads an archive's table of contents.
func Open(data []byte) (Archive, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	return Archive{r}, err
}

// Has reports whether the archive holds the part.
func (a Archive) Has(part string) bool {
	_, err := fs.Stat(a.zip, part)
	return err == nil
}

// Read unpacks one part.
func (a Archive) Read(part string) ([]byte, error) { return fs.ReadFile(a.zip, part) }

// Docs unpacks the doc comments.
func (a Archive) Docs() (docs map[string]string, err error) {
	data, err := a.Read(Docs)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &docs)
	return docs, err
}
