package reading

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// stream is a window that moves through a file's decoded text.
type stream struct {
	file   *io.SectionReader
	text   io.Reader
	buffer []byte
	window []byte // the part of buffer that is read but not yet passed
	line   int    // of the window's start
	passed int    // bytes before the window
	ended  bool   // the window reaches the end of the text
}

func openStream(file *io.SectionReader, encodingName string) (*stream, error) {
	s := &stream{file: io.NewSectionReader(file, 0, file.Size()), line: 1}
	r, err := unzipped(s.file)
	if err != nil {
		return nil, err
	}
	decoder, err := decoderOf(encodingName)
	if err != nil {
		return nil, err
	}
	s.text = transform.NewReader(r, unicode.BOMOverride(decoder))
	return s, nil
}

const gzipMagic = "\x1f\x8b"

// unzipped returns a file's bytes, with any gzip undone.
func unzipped(file *io.SectionReader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(file, 1<<16)
	if !startsWith(file, gzipMagic) {
		return buffered, nil
	}
	r, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, damagedGzip(err)
	}
	return r, nil
}

// decoderOf returns the decoder that the Encoding option names. UTF-8 needs none.
func decoderOf(name string) (transform.Transformer, error) {
	if name == "" {
		return transform.Nop, nil
	}
	e, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf(`the Encoding option %q is unknown; try one such as "gbk", "big5", "shift_jis", "euc-kr" or "windows-1252"`, name)
	}
	return e.NewDecoder(), nil
}

// checkText returns an error unless text, which starts on the given line, was
// decoded properly. A decoder leaves U+FFFD for what it cannot read.
func checkText(text []byte, line int, encodingName string) error {
	if utf8.Valid(text) && (encodingName == "" || !bytes.Contains(text, []byte("\uFFFD"))) {
		return nil
	}
	line += countLines(text[:bytes.IndexRune(text, utf8.RuneError)])
	return fmt.Errorf(`line %d is not %s text; name the file's encoding with the Encoding option, such as &frame.Options{Encoding: "gbk"} or "windows-1252"`, line, cmp.Or(encodingName, "UTF-8"))
}

func damagedGzip(err error) error {
	return fmt.Errorf("the gzip file is damaged or cut short (%w); copy or download it again", err)
}

// fill extends the window to size bytes, or to the end of the text.
func (s *stream) fill(size int) error {
	if len(s.buffer) < size {
		s.buffer = make([]byte, size)
	}
	n := copy(s.buffer, s.window)
	for n < size && !s.ended {
		more, err := s.text.Read(s.buffer[n:size])
		n += more
		if s.ended = err == io.EOF; err != nil && !s.ended {
			if s.file != nil && startsWith(s.file, gzipMagic) {
				return damagedGzip(err)
			}
			return err
		}
	}
	s.window = s.buffer[:n]
	if s.passed+n > maxBytes {
		return tooLarge(maxBytes)
	}
	return nil
}

// pass moves the window's start on by n bytes.
func (s *stream) pass(n int) {
	s.line += countLines(s.window[:n])
	s.window, s.passed = s.window[n:], s.passed+n
}

// share estimates what fraction of the file has been passed.
func (s *stream) share() float64 {
	offset, _ := s.file.Seek(0, io.SeekCurrent)
	return float64(offset) / float64(max(s.file.Size(), 1)) * float64(s.passed) / float64(max(s.passed+len(s.window), 1))
}

// records returns whole records from the window's start: about size bytes of
// them, or one longer record. It returns none if the window needs filling.
func (s *stream) records(size int, d dialect) ([]byte, error) {
	for ; ; size *= 2 {
		if size >= len(s.window) && s.ended {
			return s.window, nil
		}
		if n := wholeRecords(s.window[:min(size, len(s.window))], d); n > 0 {
			return s.window[:n], nil
		}
		if min(size, len(s.window)) > maxRecordBytes {
			return nil, fmt.Errorf("the row on line %d is over the limit of %s; look for a quote that is never closed", s.line, memory.Format(maxRecordBytes))
		}
		if size >= len(s.window) {
			return nil, nil
		}
	}
}

// skipLines passes n lines, whatever quotes they hold.
func (s *stream) skipLines(ctx context.Context, n int) error {
	for s.line <= n && (!s.ended || len(s.window) > 0) {
		switch end := bytes.IndexAny(s.window, "\r\n"); {
		case end >= 0 && bytes.HasPrefix(s.window[end:], []byte("\r\n")):
			s.pass(end + 2)
		case end >= 0 && (end+1 < len(s.window) || s.ended):
			s.pass(end + 1)
		default:
			if end < 0 {
				end = len(s.window)
			}
			s.pass(end)
			if err := cmp.Or(s.fill(1<<16), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// head returns the first lines, enough to judge the file by, without passing them.
func (s *stream) head() ([]byte, error) {
	for size := 1 << 15; ; size *= 4 {
		if err := s.fill(size); err != nil {
			return nil, err
		}
		if s.ended {
			return s.window, nil
		}
		whole := s.window[:bytes.LastIndexAny(s.window, "\r\n")+1]
		if lines := countLines(whole); lines > 200 || lines > 20 && size > 1<<18 || size > maxRecordBytes {
			if lines == 0 {
				return nil, fmt.Errorf("line %d is over the limit of %s for a row", s.line, memory.Format(maxRecordBytes))
			}
			return whole, nil
		}
	}
}
