package canvas

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"iter"
	"math"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// encodePNG writes an opaque image. Package png cannot record the density, by
// which documents place a picture at its intended size. It also tries five filters
// on every line, which takes longer than fitting and drawing a small figure.
func encodePNG(ctx context.Context, img *image.RGBA, dpi int) ([]byte, error) {
	const bitDepth, trueColor, inMetres = 8, 2, 1
	pixels, err := compress(ctx, img)
	if err != nil {
		return nil, err
	}
	pair := func(x, y int) []byte {
		return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(x)), uint32(y))
	}
	perMetre := int(math.Round(float64(dpi) / 0.0254))
	file := []byte("\x89PNG\r\n\x1a\n")
	file = appendChunk(file, "IHDR", append(pair(img.Rect.Dx(), img.Rect.Dy()), bitDepth, trueColor, 0, 0, 0))
	file = appendChunk(file, "pHYs", append(pair(perMetre, perMetre), inMetres))
	file = appendChunk(file, "IDAT", pixels)
	return appendChunk(file, "IEND", nil), nil
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	start := len(file) + 4
	file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(data))), kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// compress returns the image's zlib stream. Bands of lines are deflated side by
// side, and then joined.
func compress(ctx context.Context, img *image.RGBA) ([]byte, error) {
	const bandHeight = 100
	type band struct {
		deflated bytes.Buffer
		sum      uint32
		length   int
	}
	height := img.Rect.Dy()
	bands, writers := make([]band, parallel.Blocks(height, bandHeight)), make([]*flate.Writer, parallel.Workers())
	err := parallel.ForWorker(ctx, height, bandHeight, func(worker, lo, hi int) {
		// Only a wrong level fails, and no write to a buffer or a hash.
		if writers[worker] == nil {
			writers[worker], _ = flate.NewWriter(nil, flate.BestSpeed)
		}
		b, w, sum := &bands[lo/bandHeight], writers[worker], adler32.New()
		w.Reset(&b.deflated)
		for line := range filteredLines(img, lo, hi) {
			_, _ = w.Write(line)
			_, _ = sum.Write(line)
			b.length += len(line)
		}
		if b.sum = sum.Sum32(); hi < height {
			_ = w.Flush()
		} else {
			_ = w.Close()
		}
	})
	stream, sum := []byte{0x78, 0x01}, adler32.Checksum(nil) // the header of RFC 1950
	for _, b := range bands {
		stream, sum = append(stream, b.deflated.Bytes()...), joinSums(sum, b.sum, b.length)
	}
	return binary.BigEndian.AppendUint32(stream, sum), err
}

// joinSums returns the Adler-32 of two texts in a row, from each one's and the second's length.
func joinSums(first, second uint32, length int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1
	low := (uint64(second&0xffff) + carried) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + uint64(length)*carried) % modulus
	return uint32(high<<16 | low)
}

// filteredLines yields each line as its difference from the one above, which
// suits figures: most of them is zero then.
func filteredLines(img *image.RGBA, lo, hi int) iter.Seq[[]byte] {
	const filterUp, highBits = 2, 0x80808080
	return func(yield func([]byte) bool) {
		width, order := img.Rect.Dx(), binary.LittleEndian
		above, line := make([]byte, 4*width), make([]byte, 1+3*width+1) // with room for the last pixel's alpha
		line[0] = filterUp
		for y := lo; y < hi; y++ {
			pixels := img.Pix[y*img.Stride:]
			if y > 0 {
				above = img.Pix[(y-1)*img.Stride:]
			}
			for x := range width {
				a, b := order.Uint32(pixels[4*x:]), order.Uint32(above[4*x:])
				order.PutUint32(line[1+3*x:], ((a|highBits)-(b&^highBits))^((a^^b)&highBits)) // a - b, byte by byte
			}
			if !yield(line[:1+3*width]) {
				return
			}
		}
	}
}
