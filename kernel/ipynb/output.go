package ipynb

import (
	"fmt"
	"path/filepath"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// The values of output_type.
const (
	kindStream  = "stream"
	kindDisplay = "display_data"
	kindResult  = "execute_result"
	kindError   = "error"
)

// output is one entry under a cell.
type output struct {
	kind    string
	stream  lang.Stream
	text    []byte
	bundle  lang.Bundle
	id      string
	failure format.Failure
}

func (o *output) encode(count int) object {
	fields := object{}
	fields.set("output_type", o.kind)
	switch o.kind {
	case kindStream:
		fields.set("name", o.stream)
		fields.set("text", lines(string(o.text)))
	case kindError:
		fields.set("ename", o.failure.Name)
		fields.set("evalue", o.failure.Message)
		fields.set("traceback", o.failure.Traceback)
	case kindResult:
		fields.set("execution_count", count)
		fallthrough
	case kindDisplay:
		rich := format.NewRich(o.bundle)
		fields.set("data", rich.Data)
		fields.set("metadata", rich.Metadata)
	}
	return fields
}

var imageExtensions = map[string]string{
	"image/png": ".png", "image/svg+xml": ".svg", "image/jpeg": ".jpg", "image/gif": ".gif",
}

// saveFigures writes each image as dir/STEM-cell07-1.png, and returns how many.
func (nb *notebook) saveFigures(dir, stem string) (saved int, err error) {
	for _, c := range nb.cells {
		inCell := 0
		for _, out := range c.outputs {
			for _, content := range out.bundle {
				ext, isImage := imageExtensions[content.MIME]
				if !isImage {
					continue
				}
				inCell++
				path := filepath.Join(dir, fmt.Sprintf("%s-cell%02d-%d%s", stem, c.number, inCell, ext))
				if err := atomicfile.WriteFile(path, content.Data); err != nil {
					return saved, err
				}
				saved++
				break // Its other forms show the same figure.
			}
		}
	}
	return saved, nil
}
