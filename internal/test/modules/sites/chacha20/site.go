// Package chacha20 calls `chacha20.NewUnauthenticatedCipher` and `XORKeyStream`.
package chacha20

import (
	"strings"

	"golang.org/x/crypto/chacha20"
)

var Inputs = []string{"", "a", "twelve bytes", "héllo, 世界", strings.Repeat("0123456789", 13), strings.Repeat("go, gopher! ", 99)}

var key, nonce = []byte("a key that has thirty-two bytes."), []byte("twelve bytes")

//gokernel:foreach
func Site(message string) string {
	c, err := chacha20.NewUnauthenticatedCipher(key, nonce)
	if err != nil {
		panic(err)
	}
	text := []byte(message)
	c.XORKeyStream(text, text)
	return string(text)
}
