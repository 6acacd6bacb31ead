/* Results about networks, as text and JSON. */
#ifndef REPORT_NETWORK_H
#define REPORT_NETWORK_H

#include "report/json.h"
#include "result/network.h"

void network_write_text(struct report *report);
void network_write_matrix(struct report *report);
void network_write_map(struct report *report);

enum { WITHOUT_SOURCE = 1, WITHOUT_DESTINATION = 2 };

/* Appends one box, cut short if it is long: "ip_src 10.0.0.0/8, dst_port 80 443". Not escaped.
 * Returns false if it was cut. */
bool network_append_box(GString *out, const struct packet_box *box, unsigned without);
/* The first few boxes of a pair, without a host's own address, which would set each pair apart. */
string_vec network_describe_pair(struct arena *arena, const struct network_evidence *evidence);
/* A line for each of the first few boxes, after the label. */
void network_write_packets(struct report *report, const char *label,
                           const struct packet_list *packets);
/* The hops in columns, with their fixes. */
void network_write_path(struct report *report, const struct network_evidence *evidence);
void network_write_hops(struct report *report, const hop_vec *hops);

void network_add_json(json_t *object, const char *command, const struct result *result);
json_t *json_from_box(const struct packet_box *box, bool single_values);
json_t *json_from_hops(const hop_vec *hops);
void json_put_map(struct json_stream *stream, const struct network_map *map);

#endif
