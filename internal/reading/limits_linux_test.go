//go:build !race

package reading

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// withFooter returns a Parquet file with what it declares changed.
func withFooter(edit func(*format.FileMetaData)) string {
	file := []byte(fixture("types.parquet"))
	metadata := must(parquet.OpenFile(bytes.NewReader(file), int64(len(file)))).Metadata()
	edit(metadata)
	footer := must(thrift.Marshal(new(thrift.CompactProtocol), metadata))
	body := file[:len(file)-8-int(binary.LittleEndian.Uint32(file[len(file)-8:]))]
	return string(body) + string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + "PAR1"
}

// Each file is small, and would take gigabytes if it were believed.
func TestLimitsHoldUnderACapOnMemory(t *testing.T) {
	const marker, room = "READING_TEST_CAPPED", 600e6
	if os.Getenv(marker) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
		child.Env = append(os.Environ(), marker+"=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	must(0, syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: room, Max: room}))
	for _, c := range [][2]string{
		{withFooter(func(m *format.FileMetaData) { m.NumRows, m.RowGroups[0].NumRows = 1e8, 1e8 }), "250000000 cells"},
		{withFooter(func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.TotalUncompressedSize = 3e9 }), "limit of 2 GB"},
		{`{"v":[` + strings.Repeat("1,", maxColumns) + "1]}", "200000 columns"},
		{`{"v":[` + strings.Repeat("1,", 1e5) + "1]}\n" + strings.Repeat("{}\n", 3000), "split it into parts"},
		{withSheet(`<worksheet><sheetData>` + strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 20_000) + `</sheetData></worksheet>`), "250000000 cells"},
		{gzipped(`{"a":"` + strings.Repeat("x", 2*maxRecordBytes)), "limit of 16 MB"},
	} {
		wantReading(t, c[0], nil, "ask:"+c[1])
	}
}
