// The work of memory/image. Each workgroup reads or writes one tile of an image.
#include "../common.h"
#include "hash.h"

// A read adds this to what it makes of each texel. That is then positive, so no texel can be lost unnoticed.
#define VB_IMAGE_BIAS 64

// A store keeps these bits of a hash, and sets the second ones. Every float is then finite and normal.
#define VB_IMAGE_KEEP_F16 0xbfffbfffu
#define VB_IMAGE_SET_F16 0x04000400u
#define VB_IMAGE_KEEP_F32 0xbfffffffu
#define VB_IMAGE_SET_F32 0x00800000u

VB_PUSH_BEGIN(vb_image_push)
VB_UINT width, height;           // powers of two
VB_UINT tiles, tiles_across;     // the second is a power of two
float texel_width, texel_height; // in normalised coordinates; a shader's division need not be exact
float offset;                    // of a sample from its texel's first corner, in texels
float scale;                     // makes a whole number of the sum of a sample's channels
VB_PUSH_END
