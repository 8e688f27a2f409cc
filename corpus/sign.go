package corpus

import (
	"crypto/hmac"
	"crypto/sha256"
	"strings"
)

// Sign returns a hash of a text that only the holder of a secret can compute.
func Sign(secret []byte, purpose, text string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(strings.Join([]string{purpose, text}, "\x00")))
	return mac.Sum(nil)
}
