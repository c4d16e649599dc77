# Each line out is a trial: see test_fixes.py.
use strict;
use warnings;
use JSON::PP;

sub shortest {
    my ($double) = @_;
    for my $places (0 .. 16) {
        my $text = sprintf "%.${places}e", $double;
        my $raised = $text =~ s/([0-8])e/($1 + 1) . "e"/er;
        for ($text, $raised) {
            return $_ if $_ == $double;
        }
    }
}

# The first is a power of two, whose shortest digits are not its nearest of that length.
for my $text ("5.6843418860808015e-14", "1.2345678901234567e-30", "5e-324") {
    my $double = decode_json($text);
    print join(" ", "writes-15-digits", map { unpack "H*", $_ } $text, encode_json($double), shortest($double)), "\n";
}
