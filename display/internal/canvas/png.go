package canvas

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"slices"
)

// encodePNG records the density too, so that documents place the picture at its
// intended size. Package png has no way to.
func encodePNG(img *image.RGBA, dpi int) ([]byte, error) {
	const headerEnd = 33 // the signature and the IHDR chunk
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img); err != nil {
		return nil, err
	}
	order, perMetre := binary.BigEndian, uint32(math.Round(float64(dpi)/0.0254))
	chunk := append(order.AppendUint32(nil, 9), "pHYs"...)
	chunk = append(order.AppendUint32(order.AppendUint32(chunk, perMetre), perMetre), 1)
	chunk = order.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Insert(file.Bytes(), headerEnd, chunk...), nil
}
