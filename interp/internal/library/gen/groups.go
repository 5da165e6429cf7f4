package main

import "strings"

const module = "github.com/eigenbook/eigenbook"

// A group is the packages that share one generated Go package.
type group struct {
	patterns  []string
	platforms []platform // the first is the one that the others are compared with
	// perRelease gives each Go release its own files. Other groups are made by the oldest.
	perRelease bool
}

type platform struct{ goos, goarch string }

var allPlatforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

// Only the standard library declares different things on different platforms.
//
// Packages whose mere presence a program can notice stay out: expvar and
// net/http/pprof register handlers, and testing/quick a flag.
var groups = map[string]group{
	"std": {perRelease: true, platforms: allPlatforms, patterns: under("", `
		archive/tar archive/zip bufio builtin bytes cmp compress/... container/... context
		crypto crypto/aes crypto/cipher crypto/des crypto/ecdh crypto/ecdsa crypto/ed25519
		crypto/elliptic crypto/hmac crypto/md5 crypto/rand crypto/rc4 crypto/rsa crypto/sha1
		crypto/sha256 crypto/sha3 crypto/sha512 crypto/subtle crypto/tls crypto/x509
		crypto/x509/pkix database/... encoding/... errors flag fmt go/ast go/build/constraint
		go/constant go/doc/... go/format go/parser go/printer go/scanner go/token go/types
		go/version hash/... html/... image/... index/... io/... iter log log/slog maps math/...
		mime/... net net/http net/http/cookiejar net/http/httptest net/http/httptrace
		net/http/httputil net/mail net/netip net/rpc/... net/smtp net/textproto net/url os/...
		path/... reflect regexp/... runtime runtime/debug runtime/metrics runtime/pprof
		runtime/trace slices sort strconv strings structs sync/... syscall testing
		testing/fstest testing/iotest text/... time/... unicode/... unique unsafe weak`+since("go1.27", "uuid"))},
	"gonum": {platforms: allPlatforms[:1], patterns: append(under("gonum.org/v1/gonum/", `
		blas blas/blas32 blas/blas64 blas/cblas128 cmplxs/... diff/fd dsp/fourier dsp/transform
		dsp/window floats/... graph graph/community graph/iterator graph/layout graph/network
		graph/path graph/simple graph/spectral graph/topo graph/traverse integrate
		integrate/quad interp lapack lapack/lapack64 mat mathext mathext/prng num/dual num/quat
		optimize/... spatial/kdtree spatial/r1 spatial/r2 spatial/r3 spatial/vptree stat/...`),
		under("gonum.org/v1/", `
		plot plot/font/... plot/palette/... plot/plotter plot/plotutil plot/text plot/vg
		plot/vg/draw plot/vg/vgeps plot/vg/vgimg plot/vg/vgpdf plot/vg/vgsvg`)...)},
	"own": {platforms: allPlatforms[:1], patterns: under(module+"/", "stdlib/... display/...")},
}

// withheld are symbols that would end or replace the kernel's process.
var withheld = map[string]bool{"syscall.Exit": true, "syscall.Exec": true}

func under(prefix, patterns string) []string {
	list := strings.Fields(patterns)
	for i := range list {
		list[i] = prefix + list[i]
	}
	return list
}
