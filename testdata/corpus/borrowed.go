package corpus

import (
	"net"
	"net/url"
	"reflect"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func parsesAddresses(it kernel.Item, texts []string, within *net.IPNet, out [][4]uint64) {
	s, got := texts[it.X()], &out[it.X()]
	if ip := net.ParseIP(s); ip != nil {
		got[0] = mix(digest([]byte(ip.To4())), digest([]byte(ip.DefaultMask())), bit(within.Contains(ip)), bit(ip.IsPrivate()), bit(ip.Equal(net.IPv4bcast)))
	}
	if mac, err := net.ParseMAC(s); err == nil {
		got[1] = digest(mac.String())
	} else {
		got[1] = digest(err.Error())
	}
	if host, port, err := net.SplitHostPort(s); err == nil {
		got[2] = digest(net.JoinHostPort(port, host))
	}
	if _, network, err := net.ParseCIDR(s); err == nil {
		ones, _ := network.Mask.Size()
		got[3] = mix(uint64(ones), digest([]byte(network.IP)))
	}
}

//gokernel:kernel
func countsQueryValues(it kernel.Item, queries []string, out []int) {
	values, err := url.ParseQuery(queries[it.X()])
	out[it.X()] = 100*len(values) + 10*len(values.Get("b")) + int(bit(err == nil))
}

type reflected int8

//gokernel:kernel
func readsReflectedValues(it kernel.Item, a []int64, out []uint64) {
	x := a[it.X()]
	v := reflect.ValueOf([...]any{reflected(x), x, uint16(x), uintptr(x), float32(x) / 3, x < 0, "text"[:x&3], []int{1}, nil}[it.X()%9])
	var content uint64
	switch v.Kind() {
	case reflect.Int8, reflect.Int64:
		content = uint64(v.Int())
	case reflect.Uint16, reflect.Uintptr:
		content = v.Uint()
	case reflect.Float32:
		content = word(v.Float())
	case reflect.Bool:
		content = bit(v.Bool())
	}
	out[it.X()] = mix(content, digest(v.String()))
}

//gokernel:kernel
func readsTypeNames(it kernel.Item, out []uint64) {
	out[it.X()] = digest(reflect.TypeOf([...]any{reflected(1), byte(1), 'a', reflect.Int, []reflected{}, new(reflected)}[it.X()%6]).Name())
}

//gokernel:kernel
func readsTheWrongKind(it kernel.Item, x uint8, out []int64) { out[0] = reflect.ValueOf(x).Int() }
