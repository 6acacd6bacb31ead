/* Sockets, in a network that holds only the program's own. */
#include "os/syscalls.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { TYPE_MASK = 0xf, FIRST_PORT = 40000 };

static struct address *own_address(const struct open *socket)
{
    return &os->addresses[socket - os->opens].own;
}

static struct address *peer_address(const struct open *socket)
{
    return &os->addresses[socket - os->opens].peer;
}

/* Both IP versions keep it in the same place. */
static uint16_t *port_of(const struct address *address)
{
    return &((struct sockaddr_in *)address->bytes)->sin_port;
}

static bool is_local(const struct address *address)
{
    const struct sockaddr_in6 *six = (const struct sockaddr_in6 *)address->bytes;
    uint32_t four = ntohl(((const struct sockaddr_in *)address->bytes)->sin_addr.s_addr);
    if (six->sin6_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&six->sin6_addr) || IN6_IS_ADDR_UNSPECIFIED(&six->sin6_addr);
    return six->sin6_family == AF_UNIX || four == INADDR_ANY || four >> 24 == IN_LOOPBACKNET;
}

static struct address read_address(long bytes, long size)
{
    struct address address = {LESSER((uint32_t)size, MAX_ADDRESS - 1)};
    memcpy(address.bytes, (void *)bytes, address.size);
    struct sockaddr_un *named = (struct sockaddr_un *)address.bytes;
    if (named->sun_family == AF_UNIX && named->sun_path[0]) {
        size_t used = offsetof(struct sockaddr_un, sun_path) + strlen(named->sun_path);
        memset(address.bytes + used, 0, MAX_ADDRESS - used);
        address.size = (uint32_t)used + 1;
    }
    if (!is_local(&address))
        machine_unmodelled("uses a network address other than the loopback's");
    return address;
}

static long write_address(const struct address *address, long bytes, long size)
{
    if (bytes) {
        memcpy((void *)bytes, address->bytes, LESSER(address->size, *(socklen_t *)size));
        *(socklen_t *)size = address->size;
    }
    return 0;
}

static struct open *find_bound(const struct open *from, const struct address *address,
                               bool receiving)
{
    for (struct open *socket = os->opens; socket < os->opens + MAX_OPEN; socket++) {
        const struct address *own = own_address(socket);
        if (socket->kind != OPEN_SOCKET || socket->out || !own->size ||
            socket->datagrams != from->datagrams ||
            (socket->family == AF_UNIX) != (from->family == AF_UNIX) ||
            (receiving && !socket->listening && !socket->datagrams))
            continue;
        if (from->family == AF_UNIX ? memcmp(own, address, sizeof *own) == 0
                                    : *port_of(own) == *port_of(address) &&
                                          (receiving || socket->family == from->family))
            return socket;
    }
    return NULL;
}

struct open *socket_find(const struct open *from, const struct address *address)
{
    return find_bound(from, address, true);
}

static void pick_port(const struct open *socket, struct address *address)
{
    *port_of(address) = htons((uint16_t)(FIRST_PORT + (socket - os->opens)));
}

void socket_bind_anywhere(struct open *socket)
{
    struct address *own = own_address(socket);
    if (own->size || socket->family == AF_UNIX)
        return;
    struct sockaddr_in four = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in6 six = {AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    *own = socket->family == AF_INET ? read_address((long)&four, sizeof four)
                                     : read_address((long)&six, sizeof six);
    pick_port(socket, own);
}

static struct open *socket_new(long family, long type)
{
    long kind = type & TYPE_MASK;
    if (((int)family != AF_UNIX && (int)family != AF_INET && (int)family != AF_INET6) ||
        (kind != SOCK_STREAM && kind != SOCK_DGRAM && kind != SOCK_SEQPACKET))
        machine_unmodelled("opens a kind of socket that is not modelled");
    struct open *socket = open_new(OPEN_SOCKET, O_RDWR | (type & SOCK_NONBLOCK));
    socket->family = (uint16_t)family;
    socket->datagrams = kind != SOCK_STREAM;
    socket->in = node_new(S_IFSOCK);
    return socket;
}

static long socket_call(const long *args)
{
    if ((args[1] & TYPE_MASK) == SOCK_SEQPACKET)
        machine_unmodelled("opens a SOCK_SEQPACKET socket other than as a pair");
    return descriptor_add(socket_new(args[0], args[1]), args[1]);
}

static long pair_call(const long *args)
{
    struct open *first = socket_new(args[0], args[1]), *second = socket_new(args[0], args[1]);
    channel_join(first, second);
    channel_join(second, first);
    return descriptor_add_pair(first, second, args[1], (int *)args[3]);
}

static const char *path_of(const struct open *socket, const struct address *address)
{
    const char *name = ((const struct sockaddr_un *)address->bytes)->sun_path;
    return socket->family == AF_UNIX && *name ? name : NULL;
}

static long bind_call(struct open *socket, const long *args)
{
    struct address address = read_address(args[1], args[2]);
    if (own_address(socket)->size)
        return -EINVAL;
    if (socket->family != AF_UNIX && !*port_of(&address))
        pick_port(socket, &address);
    long error = find_bound(socket, &address, false) ? -EEXIST : 0;
    if (!error && path_of(socket, &address))
        error = file_create(AT_FDCWD, (long)path_of(socket, &address), S_IFSOCK | ACCESSPERMS);
    if (!error)
        *own_address(socket) = address;
    return error == -EEXIST ? -EADDRINUSE : error;
}

static long listen_call(struct open *socket, const long *args)
{
    (void)args;
    if (socket->datagrams || socket->out)
        return -EOPNOTSUPP;
    socket_bind_anywhere(socket);
    socket->listening = true;
    return 0;
}

static long connect_call(struct open *socket, const long *args)
{
    struct address address = read_address(args[1], args[2]);
    if (socket->out || socket->listening)
        return -EISCONN;
    struct open *listener = socket_find(socket, &address);
    const char *name = path_of(socket, &address);
    if (!listener && name && sys(SYS_access, name, F_OK) == 0)
        machine_unmodelled("connects to %.50s, which is another program's", name);
    if (!listener && (!socket->datagrams || name))
        return name ? -ENOENT : -ECONNREFUSED;
    socket_bind_anywhere(socket);
    *peer_address(socket) = address;
    if (socket->datagrams)
        return 0;
    struct open *served = socket_new(socket->family, SOCK_STREAM);
    channel_join(socket, served);
    channel_join(served, socket);
    *own_address(served) = address;
    *peer_address(served) = *own_address(socket);
    node_append(listener->in, &(uint16_t){(uint16_t)(served - os->opens)}, sizeof(uint16_t));
    epoll_notify(listener->in, POLLIN);
    return 0;
}

static long accept4_call(struct open *socket, const long *args)
{
    if (!socket->listening || !os->nodes[socket->in].size)
        return socket->listening ? -EAGAIN : -EINVAL;
    struct open *served = &os->opens[*(uint16_t *)node_bytes(socket->in)];
    node_consume(socket->in, sizeof(uint16_t));
    served->flags |= (uint32_t)(args[3] & SOCK_NONBLOCK);
    write_address(peer_address(served), args[1], args[2]);
    return descriptor_add(served, args[3]);
}

static long accept_call(struct open *socket, const long *args)
{
    return accept4_call(socket, (long[]){args[0], args[1], args[2], 0});
}

static long shutdown_call(struct open *socket, const long *args)
{
    /* Shutting a listener down is how a thread in accept is got out of it. */
    if (socket->listening) {
        channel_close(socket);
        node_resize(socket->in, 0);
        socket->listening = false;
        return 0;
    }
    channel_shut(socket, (int)args[1] != SHUT_WR, (int)args[1] != SHUT_RD);
    return socket->out ? 0 : -ENOTCONN;
}

static long name_call(struct open *socket, const long *args)
{
    struct address unbound = {sizeof socket->family, {(uint8_t)socket->family}};
    return write_address(own_address(socket)->size ? own_address(socket) : &unbound, args[1],
                         args[2]);
}

static long peer_call(struct open *socket, const long *args)
{
    bool connected = socket->out || peer_address(socket)->size;
    return connected ? write_address(peer_address(socket), args[1], args[2]) : -ENOTCONN;
}

static long set_option(struct open *socket, const long *args)
{
    (void)socket;
    int name = (int)args[2];
    if ((int)args[1] == SOL_SOCKET &&
        (name == SO_RCVTIMEO || name == SO_SNDTIMEO || name == SO_RCVLOWAT))
        machine_unmodelled("sets a socket's time-out or low-water mark");
    return 0;
}

static long get_option(struct open *socket, const long *args)
{
    int name = (int)args[1] == SOL_SOCKET ? (int)args[2] : 0;
    memset((void *)args[3], 0, *(socklen_t *)args[4]);
    if (name == SO_TYPE)
        *(int *)args[3] = socket->datagrams ? SOCK_DGRAM : SOCK_STREAM;
    else if (name == SO_SNDBUF || name == SO_RCVBUF)
        *(int *)args[3] = CHANNEL_CAPACITY;
    return 0;
}

static long send_call(struct open *socket, const long *args)
{
    struct address to = args[4] ? read_address(args[4], args[5]) : (struct address){0};
    return channel_write(socket, (void *)args[1], (size_t)args[2], args[4] ? &to : NULL);
}

static long receive_call(struct open *socket, const long *args)
{
    struct address from = {0};
    if (args[3] & (MSG_OOB | MSG_TRUNC | MSG_ERRQUEUE))
        machine_unmodelled("calls recv with a flag that is not modelled");
    long result = channel_read(socket, (void *)args[1], (size_t)args[2], args[3], &from);
    if (result >= 0)
        write_address(&from, args[4], args[5]);
    return result;
}

static bool can_accept(const struct thread *thread, const long *args)
{
    return descriptor_ready(thread, args[0], POLLIN);
}

static bool can_receive(const struct thread *thread, const long *args)
{
    return args[3] & MSG_DONTWAIT || descriptor_ready(thread, args[0], POLLIN);
}

static bool can_send(const struct thread *thread, const long *args)
{
    return args[3] & MSG_DONTWAIT || syscall_find(SYS_write)->ready(thread, args);
}

#define ON_SOCKET(function)                                                      \
    static long on_socket_##function(const long *args)                           \
    {                                                                            \
        struct open *socket = open_of(current, args[0]);                         \
        return socket->kind == OPEN_SOCKET ? function(socket, args) : -ENOTSOCK; \
    }
ON_SOCKET(bind_call)
ON_SOCKET(listen_call)
ON_SOCKET(connect_call)
ON_SOCKET(accept_call)
ON_SOCKET(accept4_call)
ON_SOCKET(shutdown_call)
ON_SOCKET(name_call)
ON_SOCKET(peer_call)
ON_SOCKET(set_option)
ON_SOCKET(get_option)
ON_SOCKET(send_call)
ON_SOCKET(receive_call)

SYSCALLS({SYS_socket, socket_call}, {SYS_socketpair, pair_call},
         {SYS_bind, on_socket_bind_call, .descriptor = true},
         {SYS_listen, on_socket_listen_call, .descriptor = true},
         {SYS_connect, on_socket_connect_call, .cancels = true, .descriptor = true},
         {SYS_accept, on_socket_accept_call, can_accept, .descriptor = true},
         {SYS_accept4, on_socket_accept4_call, can_accept, .descriptor = true},
         {SYS_shutdown, on_socket_shutdown_call, .descriptor = true},
         {SYS_getsockname, on_socket_name_call, .descriptor = true},
         {SYS_getpeername, on_socket_peer_call, .descriptor = true},
         {SYS_setsockopt, on_socket_set_option, .descriptor = true},
         {SYS_getsockopt, on_socket_get_option, .descriptor = true},
         {SYS_sendto, on_socket_send_call, can_send, .descriptor = true, .in = BUFFER(1, 2)},
         {SYS_recvfrom, on_socket_receive_call, can_receive, .descriptor = true,
          .out = BUFFER(1, 2)});
