package datasets

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const (
	twoPictures = "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x03" + "\x00\x01\x02\xfd\xfe\xff"
	twoLabels   = "\x00\x00\x08\x01\x00\x00\x00\x02" + "\x02\x00"
)

func gzipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(w.Write([]byte(s)))
	must(0, w.Close())
	return b.String()
}

func tempFile(t *testing.T, contents string) string {
	path := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(path, []byte(contents), 0o600))
	return path
}

func TestReadIDX(t *testing.T) {
	s := must(ReadIDX(tempFile(t, gzipped(twoPictures)), tempFile(t, twoLabels)))
	if !slices.Equal(s.X.RawRowView(1), []float64{253, 254, 255}) || !slices.Equal(s.Labels(), []string{"2", "0"}) || s.ImageWidth != 3 || s.ImageHeight != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestIDXValueTypes(t *testing.T) {
	for code, minusTwo := range map[string]string{
		"\x09": "\xfe", "\x0b": "\xff\xfe", "\x0c": "\xff\xff\xff\xfe",
		"\x0d": "\xc0\x00\x00\x00", "\x0e": "\xc0\x00\x00\x00\x00\x00\x00\x00",
	} {
		s := must(ReadIDX(tempFile(t, "\x00\x00"+code+"\x01\x00\x00\x00\x01"+minusTwo), ""))
		if got := s.X.At(0, 0); got != -2 {
			t.Errorf("type %x: got %v, want -2", code, got)
		}
	}
}

func TestBadIDX(t *testing.T) {
	badChecksum := []byte(gzipped(twoPictures))
	badChecksum[len(badChecksum)-6]++
	for _, c := range []struct{ images, labels, want string }{
		{"a,b\n1,2\n", twoLabels, "not an IDX file"},
		{"", twoLabels, "ends early"},
		{twoPictures[:19], twoLabels, "ends early"},
		{twoPictures + "x", twoLabels, "more than the 6 values"},
		{string(badChecksum), twoLabels, "checksum"},
		{"\x00\x00\x08\x02\xff\xff\xff\xff\xff\xff\xff\xff", twoLabels, "over the limit"},
		{"\x00\x00\x08\x01\x00\x00\x00\x00", twoLabels, "no values"},
		{twoLabels, twoPictures, "pictures first"},
		{twoPictures, "\x00\x00\x08\x01\x00\x00\x00\x01\x00", "not a pair"},
		{twoPictures, "\x00\x00\x09\x01\x00\x00\x00\x02\x00\xff", "label 1 is -1"},
	} {
		wantError(t, failure(ReadIDX(tempFile(t, c.images), tempFile(t, c.labels))), c.want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ReadIDXContext(ctx, tempFile(t, twoPictures), ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func FuzzIDX(f *testing.F) {
	for _, seed := range []string{twoPictures, twoLabels, gzipped(twoLabels)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		shape, values, err := decodeIDX(t.Context(), bytes.NewReader(file))
		if err != nil {
			return
		}
		total := 1
		for _, size := range shape {
			total *= size
		}
		if total == 0 || total != len(values) {
			t.Errorf("shape %v with %d values", shape, len(values))
		}
	})
}
