# An adapter for JSON::PP in its canonical mode.
use strict;
use warnings;
use JSON::PP;
use MIME::Base64;

my $json = JSON::PP->new->utf8->canonical;

sub answer {
    my ($request) = @_;
    return (result => { protocol => 1, name => "JSON::PP", ops => ["canonicalize"] })
        if $request->{op} eq "hello";
    my $canonical = eval { $json->encode($json->decode(decode_base64($request->{json_base64}))) };
    return defined $canonical ? (result => encode_base64($canonical, "")) : (refused => "it died");
}

$| = 1;
while (my $line = <STDIN>) {
    my $request = decode_json($line);
    print encode_json({ id => $request->{id}, answer($request) }), "\n";
}
