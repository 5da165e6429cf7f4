package canvas

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"
)

// encodePNG writes an opaque image. Package png cannot record the density, by
// which documents place a picture at its intended size. It also tries five filters
// on every line, which takes longer than fitting and drawing a small figure.
func encodePNG(img *image.RGBA, dpi int) []byte {
	const bitDepth, trueColor, inMetres = 8, 2, 1
	pair := func(x, y int) []byte {
		return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(x)), uint32(y))
	}
	perMetre := int(math.Round(float64(dpi) / 0.0254))
	file := []byte("\x89PNG\r\n\x1a\n")
	file = appendChunk(file, "IHDR", append(pair(img.Rect.Dx(), img.Rect.Dy()), bitDepth, trueColor, 0, 0, 0))
	file = appendChunk(file, "pHYs", append(pair(perMetre, perMetre), inMetres))
	file = appendChunk(file, "IDAT", compressLines(img))
	return appendChunk(file, "IEND", nil)
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	start := len(file) + 4
	file = append(append(binary.BigEndian.AppendUint32(file, uint32(len(data))), kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// compressLines stores each line as its difference from the one above, which
// suits figures: most of them is zero then.
func compressLines(img *image.RGBA) []byte {
	const filterUp, highBits = 2, 0x80808080
	var compressed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&compressed, zlib.BestSpeed) // Only a wrong level fails, and no write to a buffer.
	width, order := img.Rect.Dx(), binary.LittleEndian
	above, line := make([]byte, 4*width), make([]byte, 1+3*width+1) // with room for the last pixel's alpha
	line[0] = filterUp
	for y := range img.Rect.Dy() {
		pixels := img.Pix[y*img.Stride:][:4*width]
		for x := range width {
			a, b := order.Uint32(pixels[4*x:]), order.Uint32(above[4*x:])
			order.PutUint32(line[1+3*x:], ((a|highBits)-(b&^highBits))^((a^^b)&highBits)) // a - b, byte by byte
		}
		_, _ = w.Write(line[:1+3*width])
		above = pixels
	}
	_ = w.Close()
	return compressed.Bytes()
}
