package reading

import (
	"encoding/binary"
	"encoding/hex"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/npy"
)

// decoded is the values of a page that are not null, as numbers or as text.
// Long whole numbers have both.
type decoded struct {
	numbers []float64
	text    []string
	codes   []int32 // of the text in its builder, once known
}

func (l *parquetLeaf) logicalType() format.LogicalTypeValue {
	if t := l.Type().LogicalType(); t != nil {
		return t.Value
	}
	return nil
}

func (l *parquetLeaf) holdsNumbers() bool {
	switch l.logicalType().(type) {
	case *format.DecimalType, *format.Float16Type, *format.NullType:
		return true
	case *format.DateType, *format.TimeType, *format.TimestampType:
		return false
	}
	kind := l.Type().Kind()
	return kind == parquet.Int32 || kind == parquet.Int64 || kind == parquet.Float || kind == parquet.Double
}

func (l *parquetLeaf) decode(page parquet.Page) decoded {
	n := int(page.NumValues() - page.NumNulls())
	if _, isNull := l.logicalType().(*format.NullType); n == 0 || isNull {
		return decoded{numbers: column.Missing(n)}
	}
	switch data := page.Data(); l.Type().Kind() {
	case parquet.Double:
		return decoded{numbers: data.Double()}
	case parquet.Float:
		return decoded{numbers: convert(data.Float(), func(v float32) float64 { return float64(v) })}
	case parquet.Boolean:
		bits := data.Boolean()
		return decoded{text: convert(column.Span(0, n), func(i int) string { return strconv.FormatBool(bits[i/8]>>(i%8)&1 == 1) })}
	case parquet.Int32:
		if l.isUnsigned() {
			return decoded{numbers: convert(data.Uint32(), func(v uint32) float64 { return float64(v) })}
		}
		return l.decodeWhole(convert(data.Int32(), func(v int32) int64 { return int64(v) }))
	case parquet.Int64:
		return l.decodeWhole(data.Int64())
	case parquet.Int96:
		const julianDayOf1970 = 2_440_588
		return decoded{text: convert(data.Int96(), func(v deprecated.Int96) string {
			return time.Unix((int64(v[2])-julianDayOf1970)*86400, int64(v[1])<<32|int64(v[0])).UTC().Format(dateAndTime)
		})}
	case parquet.FixedLenByteArray:
		bytes, size := data.FixedLenByteArray()
		all := string(bytes)
		return l.decodeBytes(convert(column.Span(0, n), func(i int) string { return all[i*size : (i+1)*size] }))
	default:
		bytes, offsets := data.ByteArray()
		all := string(bytes)
		return l.decodeBytes(convert(column.Span(0, n), func(i int) string { return all[offsets[i]:offsets[i+1]] }))
	}
}

func (l *parquetLeaf) isUnsigned() bool {
	t, ok := l.logicalType().(*format.IntType)
	return ok && !t.IsSigned
}

func (l *parquetLeaf) decodeWhole(values []int64) decoded {
	clock := func(unit time.Duration, layout string) decoded {
		perSecond := int64(time.Second / unit)
		return decoded{text: convert(values, func(v int64) string {
			return time.Unix(v/perSecond, v%perSecond*int64(unit)).UTC().Format(layout)
		})}
	}
	switch t := l.logicalType().(type) {
	case *format.DateType:
		return decoded{text: convert(values, func(v int64) string { return time.Unix(v*86400, 0).UTC().Format(time.DateOnly) })}
	case *format.TimeType:
		return clock(t.Unit.Value.Duration(), timeOfDay)
	case *format.TimestampType:
		l.hasTimestamps = true
		return clock(t.Unit.Value.Duration(), dateAndTime)
	case *format.DecimalType:
		return decoded{numbers: convert(values, func(v int64) float64 { return scaled(strconv.FormatInt(v, 10), t.Scale) })}
	}
	d, unsigned := decoded{numbers: make([]float64, len(values))}, l.isUnsigned()
	for i, v := range values {
		if d.numbers[i] = float64(v); v >= 1e15 || v <= -1e15 || unsigned && v < 0 {
			if d.text == nil {
				d.text, l.hasCodes = make([]string, len(values)), true
			}
			if d.text[i] = strconv.FormatInt(v, 10); unsigned {
				d.text[i] = strconv.FormatUint(uint64(v), 10)
			}
		}
	}
	return d
}

// scaled moves the point of a whole number, rounding once.
func scaled(digits string, scale int32) float64 {
	v, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(-int(scale)), 64) // out of range, it is infinite
	return v
}

func (l *parquetLeaf) decodeBytes(values []string) decoded {
	switch t := l.logicalType().(type) {
	case *format.DecimalType:
		return decoded{numbers: convert(values, func(bytes string) float64 {
			const longest = 128 // more than a float64's range
			v := new(big.Int).SetBytes([]byte(bytes[:min(len(bytes), longest)]))
			if bytes != "" && bytes[0] >= 0x80 { // two's complement
				v.Sub(v, new(big.Int).Lsh(big.NewInt(1), 8*uint(min(len(bytes), longest))))
			}
			return scaled(v.String(), t.Scale)
		})}
	case *format.Float16Type:
		return decoded{numbers: convert(values, func(bytes string) float64 { return npy.FromHalf(binary.LittleEndian.Uint16([]byte(bytes))) })}
	}
	for i, v := range values {
		if !utf8.ValidString(v) {
			values[i] = hex.EncodeToString([]byte(v))
		}
	}
	return decoded{text: values}
}
