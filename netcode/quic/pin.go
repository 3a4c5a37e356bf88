package quic

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// SelfSigned makes a certificate for local play. It returns a server's TLS
// configuration, and the pin that its players give to [Pinned]: the
// certificate's SHA-256, in hexadecimal.
func SelfSigned() (server *tls.Config, pin string, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, "", err
	}
	template := &x509.Certificate{NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0), DNSNames: []string{"localhost"}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, "", err
	}
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}, pinOf(der), nil
}

func pinOf(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:])
}

// Pinned returns a client's TLS configuration that trusts the one certificate with this pin.
func Pinned(pin string) *tls.Config {
	return &tls.Config{
		InsecureSkipVerify: true, // the pin takes the place of the chain and the name
		VerifyConnection: func(s tls.ConnectionState) error {
			if len(s.PeerCertificates) == 0 || !strings.EqualFold(pinOf(s.PeerCertificates[0].Raw), pin) {
				return fmt.Errorf("the server's certificate does not have the pin %q", pin)
			}
			return nil
		},
	}
}
