#include "base/follower.h"

static void pass_on(GCancellable *followed G_GNUC_UNUSED, void *own)
{
    g_cancellable_cancel(own);
}

void follower_begin(Follower *follower, GCancellable *followed)
{
    *follower = (Follower){.own = g_cancellable_new()};
    g_set_object(&follower->followed, followed);
    if (followed)
        follower->handler = g_cancellable_connect(followed, G_CALLBACK(pass_on), follower->own, NULL);
}

void follower_end(Follower *follower)
{
    g_cancellable_disconnect(follower->followed, follower->handler);
    g_clear_object(&follower->followed);
    g_clear_object(&follower->own);
}
