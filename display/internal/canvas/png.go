package canvas

import (
	"bytes"
	"context"
	"image"
	"image/png"
)

func encodePNG(ctx context.Context, img *image.RGBA, dpi int) ([]byte, error) {
	var b bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&b, img)
	return b.Bytes(), err
}
